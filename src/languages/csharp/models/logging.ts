import type { LibraryCall, Models, Operand } from '../../../analysis/library/model.ts';
import { LOGGED_PASSWORD } from '../../../analysis/library/settings/index.ts';
import { concatenate } from '../../../analysis/solver/strings.ts';
import { hasRole } from '../../../analysis/solver/values.ts';

const LOGGER = 'Microsoft.Extensions.Logging.ILogger';
const CLASSIC = 'log4net.ILog';

/** The message and its values as one text, since each of them can start a line. Objects and lists are not text. */
function entryOf({ run, args, at }: LibraryCall): Operand | undefined {
  const outside = args.filter(
    ({ value }) => value.taint && value.taint.source !== 'data' && !hasRole(value, 'instance'),
  );
  if (outside.length <= 1) return outside[0];
  const values = outside.map(({ value }) => value);
  return { value: concatenate(run, at, values, { spans: outside.map((each) => each.at) }), at };
}

const WRITES = { sinks: [{ weakness: 'log-injection', at: entryOf }, LOGGED_PASSWORD] } as const;

export const logging: Models = {
  [`${LOGGER}.Log{,Information,Warning,Error,Critical}`]: WRITES,
  [`${CLASSIC}.{Info,Information,Warn,Warning,Error,Fatal}{,Format}`]: WRITES,
  // These levels are off in production, but a password must not reach a developer's log either.
  [`{${LOGGER}.Log{Debug,Trace},${CLASSIC}.{Debug,Trace,Verbose}{,Format},System.{Console,Diagnostics.{Debug,Trace}}.Write{,Line}}`]:
    {
      sinks: [LOGGED_PASSWORD],
    },
  '{NLog.{Logger,ILogger},Serilog.{Log,ILogger}}': { like: CLASSIC },
  '{log4net,NLog}.LogManager.Get{,CurrentClass}Logger': { returns: CLASSIC },
  'Microsoft.Extensions.Logging.ILoggerFactory.CreateLogger': { returns: LOGGER },
  'Microsoft.AspNetCore.Builder.WebApplication.Logger': { type: LOGGER },
};
