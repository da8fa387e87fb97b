import { walk } from '../../../analysis/ir-walk.ts';
import type { BindingRule, LibraryCall, Models, SinkModel } from '../../../analysis/library/model.ts';
import { constantOption, optionOf, valueAt } from '../../../analysis/library/operands.ts';
import {
  corsSink,
  namedSwitch,
  optionOff,
  SECRET_BINDINGS,
  secretArgument,
  unsafeWhen,
} from '../../../analysis/library/settings/index.ts';
import { stored } from '../../../analysis/solver/containers.ts';
import { constantOf, hasRole, isScalar, stringIn, UNKNOWN } from '../../../analysis/solver/values.ts';
import { leavesOf } from './origins.ts';

/** A flag of a session's cookie: among the options, or under `cookie`. */
function cookieFlag(name: string) {
  return (call: LibraryCall) => {
    const options = optionOf(call, 'cookie') ?? valueAt(call, 0);
    return hasRole(options, 'map') ? stored(options, name) : options;
  };
}

/** Whether the call is made on some paths of its function only, such as those for development. */
function isConditional({ run, at }: LibraryCall): boolean {
  let found = false;
  walk(run.frame.node, (node, ancestors) => {
    if (node === at) found = ancestors.some(({ op }) => op === 'branch' || op === 'operator');
  });
  return found;
}

const partsOfPath = (call: LibraryCall) => leavesOf(valueAt(call, 0) ?? UNKNOWN);

/** Another user of the machine can put a link at a name that is fixed, or made of the time or a counter. */
const FIXED_TEMPORARY_NAME: SinkModel = {
  weakness: 'unsafe-temp-file',
  when: (call) =>
    /^\/(?:var\/)?tmp\/+[^/]+$/.test(
      partsOfPath(call)
        .map((part) => stringIn(part) ?? '_')
        .join(''),
    ),
  safe: (call) =>
    partsOfPath(call).some((part) => part.kind !== 'constant' && !isScalar(part)) ||
    String(constantOption(call, 'flag') ?? constantOption(call, 'flags') ?? '').includes('x'),
};

const SCRIPT_READABLE = optionOff('script-readable-cookie', cookieFlag('httpOnly'));
const TLS_OFF = /^(?:rejectUnauthorized|strictSSL|NODE_TLS_REJECT_UNAUTHORIZED)$/;

export const switches: readonly BindingRule[] = [
  ...SECRET_BINDINGS,
  namedSwitch(TLS_OFF, 'tls-unverified', [false, 0, '0']),
  namedSwitch(/^(?:csrf|csrfPrevention|csrfProtection)$/, 'csrf-disabled', [false]),
  namedSwitch(/^auto[eE]scape$/, 'escaping-disabled', [false]),
  namedSwitch(/^includeStacktraceInErrorResponses$/, 'debug-mode', [true]),
];

export const settings: Models = {
  '{express-session,@fastify/session}': {
    sinks: [unsafeWhen('insecure-cookie', cookieFlag('secure'), [false, undefined]), SCRIPT_READABLE],
  },
  'cookie-session': { sinks: [optionOff('insecure-cookie', cookieFlag('secure')), SCRIPT_READABLE] },
  'cookie-parser': { sinks: [secretArgument('hardcoded-key', [0])] },
  '{cors,@koa/cors,hono/cors.cors,@nestjs/common.INestApplication.enableCors}': {
    sinks: [{ ...corsSink('origin', 'open'), when: (call) => call.args.every(({ value }) => hasRole(value, 'map')) }],
  },
  '@fastify/cors': { sinks: [corsSink('origin', 'open')] },
  errorhandler: { sinks: [{ weakness: 'debug-mode', safe: isConditional }] },
  'globalThis.process.pid': { getter: true, scalar: true },
  'os.tmpdir': { evaluate: () => constantOf('/tmp', true) },
  'fs.{writeFile,writeFileSync,createWriteStream}': { sinks: [FIXED_TEMPORARY_NAME] },
  'fs.mkdtemp{,Sync}': { sinks: [{ weakness: 'unsafe-temp-file', safe: true }] },
};
