import type { ScanResult } from '../model/scan-result.ts';
import { headPath, passedOver } from './change.ts';
import type { Comparison } from './comparison.ts';

/** Where the head's scan saw less than it might have. All paths are the head's. */
export interface Coverage {
  /** More syntax errors than in the base. */
  unparsable: Set<string>;
  /** Changed, and not fully analysed. */
  unanalysed: Set<string>;
  /** Not scanned, on purpose. */
  leftOut: Set<string>;
  /** Analysed less well than in the base, so that silence about them proves nothing. */
  obscured: Set<string>;
}

const notRunPaths = ({ notRun }: ScanResult) => notRun.flatMap(({ path }) => path ?? []);

export function coverageOf({ base, head, change }: Comparison): Coverage {
  const errorsBefore = new Map(
    Object.entries(base.scan.syntaxErrors).map(([path, count]) => [headPath(change, path), count]),
  );
  const unparsable = Object.entries(head.scan.syntaxErrors)
    .filter(([path, count]) => count > (errorsBefore.get(path) ?? 0))
    .map(([path]) => path);

  const cutOff = notRunPaths(head.scan);
  const cutOffBefore = new Set(notRunPaths(base.scan).map((path) => headPath(change, path)));
  const newlyCutOff = cutOff.filter((path) => !cutOffBefore.has(path));

  return {
    unparsable: new Set(unparsable),
    unanalysed: new Set([...cutOff, ...passedOver(head.scan)].filter((path) => change.changed.has(path))),
    leftOut: new Set(head.scan.leftOut.flatMap(({ paths }) => paths)),
    obscured: new Set([...unparsable, ...newlyCutOff]),
  };
}
