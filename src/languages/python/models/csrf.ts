import type * as Ir from '../../../analysis/ir.ts';
import { walk } from '../../../analysis/ir-walk.ts';
import type { LibraryCall, SinkModel } from '../../../analysis/library/model.ts';
import { functionWords, lastName, widerWords, wordsIn } from '../../../analysis/library/settings/surroundings.ts';
import { isolated, newFrame } from '../../../analysis/solver/entries.ts';
import type { Run } from '../../../analysis/solver/run.ts';
import { observeSink } from '../../../analysis/solver/sinks.ts';
import { UNKNOWN, type Value } from '../../../analysis/solver/values.ts';
import { decoratorName } from './routes.ts';

/** `request.user`, `request.session`, or Flask's `g.user` and `session[…]`. Any other `user` was looked up some other way. */
function readsSession(view: Ir.Node): boolean {
  let found = false;
  walk(view, (node) => {
    if (node.op !== 'field') return;
    const owner = lastName(node.object);
    const isLookup = typeof node.key !== 'string' || node.key === 'get';
    found ||= /^(?:request|req|g)$/.test(owner)
      ? /^a?user$|^session$/.test(lastName(node))
      : owner === 'session' && isLookup;
  });
  return found;
}

/** A forged request matters where a cookie says who the user is. Hooks and token APIs are exempt for good reason. */
function reliesOnCookies(call: LibraryCall): boolean {
  const { frame } = call.run;
  if (/\b(?:\w*hook|callback|acs|saml|oauth)\b/.test(functionWords(frame))) return false;
  const decorators = frame.node.op === 'closure' ? (frame.node.annotations ?? []) : [];
  if (decorators.some((decorator) => /token|api_?key|_auth$/i.test(decoratorName(decorator)))) return false;
  return (
    decorators.some((decorator) => decoratorName(decorator) === 'login_required') ||
    /\b(?:is authenticated|current user|cookies)\b/.test(widerWords(call)) ||
    readsSession(frame.node)
  );
}

const EXEMPTION: SinkModel = { weakness: 'csrf-disabled', when: reliesOnCookies };
const PROTECTION: SinkModel = { weakness: 'csrf-disabled', safe: true };

function isCalled(decorator: Ir.Node, words: RegExp): boolean {
  const wrapped =
    decorator.op === 'call' && decoratorName(decorator) === 'method_decorator' && decorator.args[0]?.value;
  return words.test(wordsIn(wrapped || decorator));
}

/** Reports a view's `@csrf_exempt` or `@csrf.exempt`. Decorators are never run, so no model would see it. */
export function checkCsrfExemption(run: Run, view: Value | undefined): void {
  const code = view?.kind === 'thing' ? view.code : undefined;
  if (code?.node.op !== 'closure') return;
  const { node, scope, symbol } = code;
  const type = /^(?:post|put|patch|delete)$/.test(node.name) ? code.holder?.code?.node : undefined;
  const decorators = [...(node.annotations ?? []), ...(type?.annotations ?? [])];
  const exemption = decorators.find((each) => isCalled(each, /^(?:csrf exempt|exempt, csrf.*)$/));
  const at = exemption ?? decorators.find((each) => isCalled(each, /^csrf protect$/));
  if (!at) return;
  isolated(run, { path: scope.path, handler: code }, () => {
    run.scope = scope;
    run.frame = newFrame(run, node, symbol);
    observeSink(
      { run, at, method: 'csrf_exempt', receiver: undefined, args: [] },
      'csrf_exempt',
      exemption ? EXEMPTION : PROTECTION,
    );
    return UNKNOWN;
  });
}
