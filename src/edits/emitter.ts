export type Emitter = Record<string, never>;
