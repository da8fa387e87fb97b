export type Phase = 'read' | 'parse' | 'analyse' | 'score' | 'publish' | 'fix' | 'gate' | 'deliver';

export type ProgressEvent =
  { type: 'phase'; phase: Phase; done?: number; total?: number } | { type: 'warning'; message: string };

/** What every long-running call takes from its door. */
export interface RunContext {
  signal?: AbortSignal;
  onProgress?: (event: ProgressEvent) => void;
}
