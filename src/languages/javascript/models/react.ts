import { HTML } from '../../../analysis/hazards.ts';
import type { BindingRule, LibraryCall, Models } from '../../../analysis/library/model.ts';
import { objectOf, receiverOf, valueAt } from '../../../analysis/library/operands.ts';
import { callBack } from '../../../analysis/solver/calls.ts';
import { itemsOf, listOf, REST, storeAlso, stored } from '../../../analysis/solver/containers.ts';
import { readSource } from '../../../analysis/solver/members.ts';
import { hasRole, NULL, thingOf, UNKNOWN, unknownWith, type Value } from '../../../analysis/solver/values.ts';
import { MARKUP } from './browser.ts';
import { redirects } from './responses.ts';

const STATE = 'react.State';
const ROUTER = '{react-router,react-router-dom}';

const MAX_DEPTH = 3;

/** Looks at the value itself and at a state's content. A search of whole stores for each element would cost too much. */
function isMarkup(value: Value): boolean {
  const content = value.kind === 'thing' && value.api?.name === STATE ? stored(value, REST) : value;
  return ((content?.taint?.hazards ?? 0) & HTML) !== 0;
}

/** A component is followed only when outside data is among its properties. Each also runs on its own. */
function render(call: LibraryCall): Value {
  const [component, properties] = call.args.map(({ value }) => value);
  if (!hasRole(component, 'function') || !hasRole(properties, 'map') || call.run.frame.depth > MAX_DEPTH)
    return UNKNOWN;
  if (itemsOf(properties).some(isMarkup)) callBack(call.run, component, [properties], call.at);
  return UNKNOWN;
}

/** An effect runs before the next render, so the state holds the outside data that its setter is given. */
function useState(call: LibraryCall): Value {
  const initial = valueAt(call, 0);
  const state = initial?.taint ? initial : objectOf(call, STATE);
  return listOf([state, thingOf('unknown', { api: call.run.apis.find('react.Dispatch'), owner: state })]);
}

function setState(call: LibraryCall): Value {
  const [state, value] = [receiverOf(call), valueAt(call, 0)];
  if (state.kind === 'thing' && value?.taint) storeAlso(call.run, state, REST, value);
  return NULL;
}

export const innerHtml: BindingRule = { name: /^__html$/, sinks: MARKUP };

export const react: Models = {
  'react.createElement': { evaluate: render },
  'react.useState': { evaluate: useState },
  [STATE]: {},
  'react.Dispatch': { evaluate: setState },
  'react.{useCallback,memo,forwardRef,use}': { evaluate: (call) => valueAt(call, 0) },
  'react.useMemo': { evaluate: (call) => callBack(call.run, valueAt(call, 0) ?? UNKNOWN, [], call.at) },

  [`{${ROUTER}.useParams,next/navigation.{useParams,useSearchParams}}`]: { returnsSource: 'page' },
  [`${ROUTER}.useSearchParams`]: {
    evaluate: ({ run, at }) => listOf([unknownWith(readSource(run, 'page', at)), UNKNOWN]),
  },
  [`${ROUTER}.useLocation`]: { returns: 'globalThis.Location' },
  'next/{router,navigation}.useRouter': { returns: 'next/router.NextRouter' },
  'next/router.NextRouter.query': { source: 'page' },
  'next/router.NextRouter.{push,replace}': {
    sinks: [{ ...redirects(), when: (call) => !hasRole(valueAt(call, 0), 'map') }],
  },
};
