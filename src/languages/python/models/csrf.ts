import type { LibraryCall, SinkModel } from '../../../analysis/library/model.ts';
import { functionWords, widerWords } from '../../../analysis/library/settings/surroundings.ts';
import { isolated, newFrame } from '../../../analysis/solver/entries.ts';
import type { Run } from '../../../analysis/solver/run.ts';
import { observeSink } from '../../../analysis/solver/sinks.ts';
import { UNKNOWN, type Value } from '../../../analysis/solver/values.ts';
import { decoratorName } from './routes.ts';

/** A forged request matters where a cookie says who the user is. Hooks and token APIs are exempt for good reason. */
function reliesOnCookies(call: LibraryCall): boolean {
  const { frame } = call.run;
  if (/\b(?:\w*hook|callback|acs|saml|oauth)\b/.test(functionWords(frame))) return false;
  const decorators = frame.node.op === 'closure' ? (frame.node.annotations ?? []) : [];
  if (decorators.some((decorator) => /token|api_?key|_auth$/i.test(decoratorName(decorator)))) return false;
  return (
    decorators.some((decorator) => decoratorName(decorator) === 'login_required') ||
    /\b(?:is authenticated|current user|cookies)\b|request, (?:user|session)\b|\b(?:user|session), request\b/.test(
      widerWords(call),
    )
  );
}

const EXEMPTION: SinkModel = { weakness: 'csrf-disabled', when: reliesOnCookies };

/** Reports a view's `@csrf_exempt` or `@csrf.exempt`. Decorators are never run, so no model would see it. */
export function checkCsrfExemption(run: Run, view: Value | undefined): void {
  const code = view?.kind === 'thing' ? view.code : undefined;
  if (code?.node.op !== 'closure') return;
  const { node, scope, symbol } = code;
  const at = node.annotations?.find(
    (decorator) => decorator.op !== 'call' && /^(?:csrf_)?exempt$/.test(decoratorName(decorator)),
  );
  if (!at || (at.op === 'field' && at.key === 'exempt' && !/csrf/i.test(decoratorName(at.object)))) return;
  isolated(run, { path: scope.path, handler: code }, () => {
    run.scope = scope;
    run.frame = newFrame(run, node, symbol);
    observeSink({ run, at, method: 'csrf_exempt', receiver: undefined, args: [] }, 'csrf_exempt', EXEMPTION);
    return UNKNOWN;
  });
}
