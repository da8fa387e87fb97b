import type { ApiModel, LibraryCall, Models, SinkModel } from '../../../analysis/library/model.ts';
import { optionOf, valueAt } from '../../../analysis/library/operands.ts';
import { corsSink, optionOff, secretArgument } from '../../../analysis/library/settings/index.ts';
import { constantOf, type Value } from '../../../analysis/solver/values.ts';
import { ECHO } from './echo.ts';
import { FIBER } from './fiber.ts';

const SESSIONS = 'github.com/gorilla/sessions';
const GIN_SESSIONS = 'github.com/gin-contrib/sessions';
const GIN_CORS = 'github.com/gin-contrib/cors';
const SIGNS: ApiModel = { sinks: [secretArgument('hardcoded-key', [0])] };
const ALWAYS_OPEN: ApiModel = { sinks: [corsSink([], 'open')] };
const TRUSTS: ApiModel = { sinks: [{ weakness: 'trust-boundary', at: [-1] }] };

/** Whether a value is a function that does nothing but return true. */
function alwaysAgrees(value: Value | undefined): boolean {
  const node = value?.kind === 'thing' ? value.code?.node : undefined;
  const [only] = node?.op === 'closure' && node.body?.op === 'block' ? node.body.body : [];
  return only?.op === 'jump' && only.value?.op === 'constant' && only.value.value === true;
}

function allowedOrigins(call: LibraryCall): Value | undefined {
  const decides = optionOf(call, 'AllowOriginFunc') ?? optionOf(call, 'AllowOriginsFunc');
  if (decides) return constantOf(alwaysAgrees(decides));
  return optionOf(call, 'AllowedOrigins') ?? optionOf(call, 'AllowOrigins') ?? optionOf(call, 'AllowAllOrigins');
}

function skipsCheck(option: (call: LibraryCall) => Value | undefined): SinkModel {
  return { weakness: 'csrf-disabled', safe: (call) => !alwaysAgrees(option(call)) };
}

const COOKIE_OPTIONS = [optionOff('insecure-cookie', 'Secure'), optionOff('script-readable-cookie', 'HttpOnly')];

export const middleware: Models = {
  [`{github.com/{rs,go-chi}/cors.Options,${GIN_CORS}.Config,${ECHO}/middleware.CORSConfig,${FIBER}/middleware/cors.Config}`]:
    {
      sinks: [corsSink(allowedOrigins)],
    },
  [`{github.com/{rs,go-chi}/cors.{Default,AllowAll},${GIN_CORS}.Default}`]: ALWAYS_OPEN,
  [`{${ECHO}/middleware.CORS,${FIBER}/middleware/cors.New}`]: {
    sinks: [{ ...corsSink([], 'open'), when: ({ args }) => args.length === 0 }],
  },
  [`${GIN_CORS}.DefaultConfig`]: { returns: `${GIN_CORS}.Config` },
  [`{${GIN_CORS}.Config.{AllowAllOrigins,AllowOrigins}=,github.com/gorilla/handlers.AllowedOrigins}`]: {
    sinks: [corsSink([0])],
  },

  // Any site can then open a socket with the user's cookies.
  'github.com/gorilla/websocket.Upgrader': { sinks: [skipsCheck((call) => optionOf(call, 'CheckOrigin'))] },
  'github.com/gorilla/websocket.Upgrader.CheckOrigin=': { sinks: [skipsCheck((call) => valueAt(call, 0))] },
  [`${ECHO}/middleware.CSRFConfig`]: { sinks: [skipsCheck((call) => optionOf(call, 'Skipper'))] },
  'github.com/gorilla/csrf.Protect': SIGNS,
  'github.com/gorilla/csrf.Secure': { sinks: [optionOff('insecure-cookie', [0])] },

  [`${SESSIONS}.NewCookieStore`]: { ...SIGNS, returns: `${SESSIONS}.Store` },
  [`${SESSIONS}.NewFilesystemStore`]: { sinks: [secretArgument('hardcoded-key', [1])], returns: `${SESSIONS}.Store` },
  [`${SESSIONS}.{CookieStore,FilesystemStore}`]: { like: `${SESSIONS}.Store` },
  [`${SESSIONS}.Store.{Get,New}`]: { returns: `${SESSIONS}.Session` },
  [`${SESSIONS}.Session.Values.[]=`]: TRUSTS,
  [`{${SESSIONS},${GIN_SESSIONS}}.Options`]: { sinks: COOKIE_OPTIONS },
  [`{github.com/gorilla/securecookie.New,${GIN_SESSIONS}/{cookie,memstore}.NewStore,${ECHO}/middleware.JWT}`]: SIGNS,
  [`${GIN_SESSIONS}.Default`]: { returns: `${GIN_SESSIONS}.Session` },
  [`${GIN_SESSIONS}.Session.Set`]: TRUSTS,
};
