import { HAZARD } from '../../../analysis/hazards.ts';
import type { LibraryCall, Models } from '../../../analysis/library/model.ts';
import { LOGGED_PASSWORD } from '../../../analysis/library/settings/index.ts';
import { liveHazards } from '../../../analysis/solver/taint.ts';

const LOGGER = 'Microsoft.Extensions.Logging.ILogger';
const CLASSIC = 'log4net.ILog';

/** Each of the message and its values can start a line of its own, so the worst stands for them. */
function worstArgument({ run, args }: LibraryCall) {
  const outside = args.filter(({ value }) => value.taint && !(value.kind === 'thing' && value.role === 'instance'));
  return outside.find(({ value }) => liveHazards(value.taint, run.state.known) & HAZARD.newline) ?? outside[0];
}

const WRITES = { sinks: [{ weakness: 'log-injection', at: worstArgument }, LOGGED_PASSWORD] } as const;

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
