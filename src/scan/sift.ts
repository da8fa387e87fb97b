import { readRegularFile } from '../git/regular-file.ts';
import { giveWay } from './busy-cores.ts';

export interface SiftJob {
  folder: string;
  paths: readonly string[];
  /** Matches ASCII. */
  sign: RegExp;
  parsing: Int32Array;
}

/** The files that are worth a closer look: those that show the sign, may show it in UTF-16, or cannot be read. */
export function sift({ folder, paths, sign, parsing }: SiftJob): string[] {
  return paths.filter((path) => {
    giveWay(parsing);
    const bytes = readRegularFile(`${folder}/${path}`);
    return !bytes || bytes[0] === 0xff || sign.test(bytes.toString('latin1'));
  });
}
