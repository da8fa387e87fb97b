/** Thrown by a planner or emitter that cannot make a change safely. The message tells a person why, and what to do. */
export class Refused extends Error {
  readonly code: string;

  constructor(code: string, reason: string) {
    super(reason);
    this.code = code;
  }
}

export function refuse(code: string, reason: string): never {
  throw new Refused(code, reason);
}
