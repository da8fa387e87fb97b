import type { LibraryCall, Models, SinkModel } from '../../../analysis/library/model.ts';
import { LOGGED_PASSWORD } from '../../../analysis/library/settings/index.ts';
import { leavesOf, stepsOf } from './origins.ts';

const LEVELS = '{log,info,warn,error,debug,trace,verbose,fatal}';
/** HTTP itself keeps line breaks out of these. */
const ONE_LINE = /^[\w./@]+\.(?:url|originalUrl|path|headers?|get|hostname|host)\b/;

/** The first argument, if it is a line that the program builds. Objects are printed with their line breaks escaped. */
function line({ args: [first] }: LibraryCall) {
  if (first?.value.kind !== 'text') return undefined;
  const canBreak = leavesOf(first.value).some((leaf) =>
    stepsOf(leaf).some(({ source, key }) => source !== undefined && source !== 'error' && !ONE_LINE.test(key)),
  );
  return canBreak ? first : undefined;
}

const FORGED: SinkModel = { weakness: 'log-injection', at: line };

export const logs: Models = {
  [`{globalThis.console,log4js.Logger,@nestjs/common.Logger,loglevel}.${LEVELS}`]: { sinks: [FORGED, LOGGED_PASSWORD] },
  'log4js.getLogger': { returns: 'log4js.Logger' },
  // These write JSON unless they are told otherwise.
  '{winston.createLogger,pino,pino.pino,bunyan.createLogger,pino.Logger.child}': { returns: 'pino.Logger' },
  [`{winston,pino.Logger}.${LEVELS}`]: { sinks: [LOGGED_PASSWORD] },
};
