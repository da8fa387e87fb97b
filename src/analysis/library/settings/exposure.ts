import { HAZARD } from '../../hazards.ts';
import { taintIn } from '../../solver/containers.ts';
import type { LibraryCall, SinkModel } from '../model.ts';
import { holdsPassword, operandFor } from './credentials.ts';

/**
 * For a call that writes a response's body, of any media type: error details and passwords must not go out.
 *
 * Error details are the source kind `error`. Give it to stack-trace APIs (`returnsSource: 'error'`) and to the error
 * parameter of an error handler (`source: 'error'`).
 */
export function responseLeaks(at: NonNullable<SinkModel['at']> = [0]): SinkModel[] {
  const hasBody = (call: LibraryCall) => operandFor(call, at) !== undefined;
  const comesFromError = (call: LibraryCall) => {
    const body = operandFor(call, at);
    return body !== undefined && ((taintIn(call.run, body.value)?.carried ?? 0) & HAZARD.errorDetail) !== 0;
  };
  const sendsPassword = (call: LibraryCall) => {
    const body = operandFor(call, at);
    return body !== undefined && holdsPassword(call, body, 0);
  };
  return [
    { weakness: 'error-exposure', at, when: hasBody, safe: (call) => !comesFromError(call) },
    { weakness: 'credential-exposure', setting: true, when: hasBody, safe: (call) => !sendsPassword(call) },
  ];
}
