import type { LibraryCall, Models, Operand } from '../../../analysis/library/model.ts';
import { LOGGED_PASSWORD } from '../../../analysis/library/settings/index.ts';
import { concatenate } from '../../../analysis/solver/strings.ts';

const SLF4J = 'org.slf4j.Logger';
const STREAM = 'java.lang.System.{out,err}';

/** The message and its values as one line. */
function logged({ run, at, args }: LibraryCall): Operand | undefined {
  const given = args.filter(({ value }) => value.taint);
  if (given.length <= 1) return given[0];
  const values = given.map(({ value }) => value);
  return { value: concatenate(run, at, values, { spans: given.map((operand) => operand.at) }), at };
}

export const logging: Models = {
  [`${SLF4J}.{info,warn,warning,error,fatal,severe,log}`]: {
    sinks: [{ weakness: 'log-injection', at: logged }, LOGGED_PASSWORD],
  },
  // These levels are off in production, but a password must not reach a developer's log either.
  [`{${SLF4J}.{debug,trace,fine,finer,finest},${STREAM}.{print,println,printf}}`]: { sinks: [LOGGED_PASSWORD] },
  '{java.util.logging.Logger,org.apache.{log4j,logging.log4j}.Logger,org.apache.commons.logging.Log,org.jboss.logging.Logger}':
    { like: SLF4J },
  [`{${SLF4J},org.slf4j.LoggerFactory,org.apache.{log4j,logging.log4j}.LogManager}.getLogger`]: { returns: SLF4J },
  'org.apache.commons.logging.LogFactory.getLog': { returns: SLF4J },
};
