import type { LibraryCall, Models, RouteModel } from '../../../analysis/library/model.ts';
import { objectOf, receiverOf, stringAt, valueAt } from '../../../analysis/library/operands.ts';
import { flatArguments } from '../../../analysis/library/routing.ts';
import { stringIn, type Value } from '../../../analysis/solver/values.ts';
import { decoder, requestBinder } from './binding.ts';
import { input, inputs } from './requests.ts';
import { argumentAt, bodySinks, leaks } from './responses.ts';
import { sameAs } from './results.ts';
import { type Endpoint, group, route, serve, subrouter, USES } from './routing.ts';

// Routers that leave requests and responses to net/http.

const MUX = 'github.com/gorilla/mux';
const CHI = 'github.com/go-chi/chi';
const HTTPROUTER = 'github.com/julienschmidt/httprouter';

/** Gorilla builds a route by chained calls in any order, so each call declares it afresh. */
const drafts = new WeakMap<Value, { endpoint: Endpoint; declared: RouteModel[] }>();

function amend(change: (call: LibraryCall, endpoint: Endpoint) => Partial<Endpoint>) {
  return {
    evaluate(call: LibraryCall): Value {
      const receiver = receiverOf(call);
      const draft = drafts.get(receiver);
      const before = draft?.endpoint ?? { router: receiver, methods: ['ANY'], pattern: '', handler: undefined };
      const endpoint = { ...before, ...change(call, before) };
      const { declared } = call.run.routes;
      while (declared.length > 0 && draft?.declared.some((each) => each === declared.at(-1)?.route)) declared.pop();
      const built = draft ? receiver : objectOf(call, `${MUX}.Route`);
      drafts.set(built, { endpoint, declared: serve(call, endpoint) });
      return built;
    },
  };
}

function gorillaSubrouter(call: LibraryCall): Value {
  const { router = receiverOf(call), pattern = '' } = drafts.get(receiverOf(call))?.endpoint ?? {};
  return subrouter(call, `${MUX}.Router`, router, pattern);
}

export const routers: Models = {
  [`${MUX}.NewRouter`]: { returns: `${MUX}.Router` },
  [`${MUX}.Vars`]: inputs('path'),
  [`${MUX}.Router.{StrictSlash,SkipClean,UseEncodedPath}`]: { returns: 'receiver' },
  [`${MUX}.Router.Use`]: USES,
  [`${MUX}.Router.{Handle,HandleFunc}`]: amend((call) => ({
    pattern: stringAt(call, 0) ?? '',
    handler: valueAt(call, 1),
  })),
  [`${MUX}.{Router,Route}.{Path,PathPrefix}`]: amend((call, { pattern }) => ({
    pattern: pattern + (stringAt(call, 0) ?? ''),
  })),
  [`${MUX}.{Router,Route}.Methods`]: amend((call) => ({
    methods: flatArguments(call).map((each) => stringIn(each) ?? 'ANY'),
  })),
  [`${MUX}.{Router,Route}.{NewRoute,Name,Host,Schemes,Headers,Queries,MatcherFunc}`]: amend(() => ({})),
  [`${MUX}.Route.{Handler,HandlerFunc}`]: amend((call) => ({ handler: valueAt(call, 0) })),
  [`${MUX}.Route.Subrouter`]: { evaluate: gorillaSubrouter },

  [`${CHI}.{NewRouter,NewMux}`]: { returns: `${CHI}.Router` },
  [`${CHI}.Mux`]: { like: `${CHI}.Router` },
  [`${CHI}.{URLParam,URLParamFromCtx}`]: input('path', 1),
  [`${CHI}.Router.{Get,Post,Put,Patch,Delete,Head,Options,Handle,HandleFunc,Method,MethodFunc,Mount}`]: route(),
  [`${CHI}.Router.Use`]: USES,
  [`${CHI}.Router.With`]: group(`${CHI}.Router`),
  [`${CHI}.Router.{Route,Group}`]: group(`${CHI}.Router`, true),
  'github.com/go-chi/render.{Bind,Decode}': requestBinder(1),
  'github.com/go-chi/render.DecodeJSON': decoder(0, 1),
  'github.com/go-chi/render.HTML': { sinks: bodySinks('html', argumentAt(2)) },
  'github.com/go-chi/render.{JSON,PlainText}': { sinks: leaks(2) },

  [`${HTTPROUTER}.New`]: { returns: `${HTTPROUTER}.Router` },
  [`${HTTPROUTER}.Router.{GET,POST,PUT,PATCH,DELETE,HEAD,OPTIONS,Handle,Handler,HandlerFunc}`]: route(),
  [`${HTTPROUTER}.Handle`]: sameAs(),
  [`${HTTPROUTER}.ParamsFromContext`]: { returns: `${HTTPROUTER}.Params` },
  [`${HTTPROUTER}.Params.ByName`]: input('path'),
  [`${HTTPROUTER}.Params.[]`]: { source: 'text' },
};
