import { promises as fs } from 'node:fs';
import * as path from 'node:path';

export class Shelf {
  constructor(private readonly root: string) {}

  async remove(key: string): Promise<boolean> {
    try {
      await fs.unlink(path.resolve(this.root, key));
      return true;
    } catch {
      return false;
    }
  }
}
