import type { EntryRule, LibraryCall, Models } from '../../../analysis/library/model.ts';
import { receiverOf, valueAt } from '../../../analysis/library/operands.ts';
import { isExpression, lastName } from '../../../analysis/library/settings/surroundings.ts';
import { itemsOf } from '../../../analysis/solver/containers.ts';
import { registerHandler } from '../../../analysis/solver/handlers.ts';
import { asksForLogin } from '../../../analysis/solver/routes.ts';
import type { Run } from '../../../analysis/solver/run.ts';
import {
  constantOf,
  hasRole,
  NULL,
  stringIn,
  type Thing,
  UNKNOWN,
  type Value,
} from '../../../analysis/solver/values.ts';
import { addTo } from '../../../model/group-by.ts';
import { UNEXPECTED_ERROR } from '../lowering.ts';
import { blockOf, positional } from '../runtime/blocks.ts';
import { runFilter } from '../runtime/filters.ts';
import { ancestorsOf, methodOf } from '../runtime/objects.ts';
import { perRun } from '../runtime/project.ts';
import { noteOnResponse } from './rack.ts';
import { actionKey, railsRoutes } from './rails-routes.ts';

export const CONTROLLER = 'ActionController::Base';
/** The response has this note while filters run, since a reply from one of them ends the request. */
export const FILTERING = 'filtering';

interface Filter {
  /** A method's name, or a block. */
  what: Value;
  skips: boolean;
  only: string[] | undefined;
  except: string[];
  isConditional: boolean;
}

const filters = perRun(() => new Map<Value, Filter[]>());

function actionsIn(value: Value | undefined): string[] | undefined {
  return value && (hasRole(value, 'list') ? itemsOf(value) : [value]).flatMap((each) => stringIn(each) ?? []);
}

function addFilters(call: LibraryCall): Value {
  const limits = {
    skips: call.method.startsWith('skip'),
    only: actionsIn(valueAt(call, 'only')),
    except: actionsIn(valueAt(call, 'except')) ?? [],
    isConditional: valueAt(call, 'if', 'unless') !== undefined,
  };
  for (const what of [...positional(call).map(({ value }) => value), blockOf(call)]) {
    if (what) addTo(filters(call.run), receiverOf(call), { ...limits, what });
  }
  return NULL;
}

function filtersOf(run: Run, controller: Thing, action: string): Filter[] {
  return ancestorsOf(controller)
    .toReversed()
    .flatMap((type) => filters(run).get(type) ?? [])
    .filter(({ only, except }) => (only?.includes(action) ?? true) && !except.includes(action))
    .reduce<Filter[]>(
      (chain, filter) =>
        filter.skips ? chain.filter(({ what }) => stringIn(what) !== stringIn(filter.what)) : [...chain, filter],
      [],
    );
}

/** A public method of a controller. Its filters run first, on the same object. */
export const railsAction: EntryRule = (view) => {
  const { run, node } = view;
  const owner = node.kind || view.annotations.length > 0 || node.parameters.length > 0 ? undefined : view.owner();
  if (!owner?.name.endsWith('Controller') || !owner.libraryBases.some((base) => base.startsWith('ActionController::')))
    return undefined;
  const chain = filtersOf(run, owner.value, node.name);
  const hasLogin = chain.some(
    ({ what }) => asksForLogin(stringIn(what) ?? '') && stringIn(what) !== 'verify_authenticity_token',
  );
  const routes = railsRoutes(run).get(actionKey(owner.name, node.name)) ?? [];
  return {
    parameters: [],
    routes: routes.map((route) => ({ ...route, behindLogin: hasLogin || route.behindLogin })),
    prepare(self) {
      noteOnResponse(view, FILTERING, constantOf(true));
      for (const { what, isConditional } of chain) {
        const filter = hasRole(what, 'function')
          ? what
          : self.kind === 'thing'
            ? methodOf(self, stringIn(what) ?? '')
            : undefined;
        if (filter) runFilter(run, filter, self, isConditional);
      }
      noteOnResponse(view, FILTERING, undefined);
    },
  };
};

export const railsActions: Models = {
  [`${CONTROLLER}.{,prepend_,append_,skip_}{before_action,before_filter}`]: { evaluate: addFilters },
  [`${CONTROLLER}.rescue_from`]: {
    evaluate(call) {
      const [type, name] = [receiverOf(call), stringIn(valueAt(call, 'with'))];
      const method = name && type.kind === 'thing' ? methodOf(type, name) : undefined;
      const isUnexpected = positional(call).some(({ at }) => isExpression(at) && UNEXPECTED_ERROR.test(lastName(at)));
      registerHandler(call.run, blockOf(call) ?? method ?? UNKNOWN, {
        parameters: isUnexpected ? [{ source: 'error' }] : [],
      });
      return NULL;
    },
  },
};
