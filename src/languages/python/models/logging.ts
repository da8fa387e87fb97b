import { printfSyntax } from '../../../analysis/lexers/format.ts';
import type { ApiModel, LibraryCall, Models, Operand } from '../../../analysis/library/model.ts';
import { LOGGED_PASSWORD } from '../../../analysis/library/settings/index.ts';
import { concatenate } from '../../../analysis/solver/strings.ts';
import { constantOf, isStructured, stringIn } from '../../../analysis/solver/values.ts';

const LEVELS = '{debug,info,warning,warn,error,exception,critical,fatal,log}';

/** Whether a value is written as it is. Python quotes the strings in a container, and `%r` those outside one. */
function isRawText({ value }: Operand): boolean {
  const source = value.taint?.source;
  return value.taint !== undefined && !isStructured(value) && source !== 'form' && source !== 'data';
}

/** The message, or else the arguments that `%s` puts into it. */
function loggedText(call: LibraryCall): Operand | undefined {
  const [message, ...rest] = call.args.filter(({ name }) => name === undefined).slice(Number(call.method === 'log'));
  const format = stringIn(message?.value);
  if (format === undefined) return message && (isRawText(message) || !message.value.taint) ? message : undefined;
  const filled = printfSyntax(format).flatMap(({ argument, end }) =>
    typeof argument === 'number' && format[end - 1] === 's' ? (rest[argument] ?? []) : [],
  );
  const texts = filled.filter(isRawText);
  if (texts.length <= 1) return texts[0];
  const parts = texts.flatMap((text) => [text, { value: constantOf(' '), at: undefined }]);
  const spans = parts.map(({ at }) => at);
  const values = parts.map(({ value }) => value);
  return { value: concatenate(call.run, call.at, values, { spans }), at: call.at };
}

/** Debug messages are not the record that anyone relies on. */
const isKept = ({ run, method }: LibraryCall) => run.entry.exposed && method !== 'debug';

const LOGS: ApiModel = {
  sinks: [{ weakness: 'log-injection', at: loggedText, when: isKept }, LOGGED_PASSWORD],
};

export const logging: Models = {
  [`{logging,logging.Logger,loguru.logger}.${LEVELS}`]: LOGS,
  '{logging.getLogger,logging.LoggerAdapter,logging.Logger.getChild}': { returns: 'logging.Logger' },
  'flask.Flask.logger': { type: 'logging.Logger' },
  'builtins.print': { sinks: [{ ...LOGGED_PASSWORD, when: ({ run }) => run.entry.exposed }] },
  'traceback.{format_exc,format_exception,format_tb,format_stack}': { returnsSource: 'error' },
  'sys.exc_info': { returnsSource: 'error' },
};
