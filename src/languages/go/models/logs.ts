import type { ApiModel, LibraryCall, Models, SinkModel } from '../../../analysis/library/model.ts';
import { LOGGED_PASSWORD } from '../../../analysis/library/settings/index.ts';
import type { Value } from '../../../analysis/solver/values.ts';
import { sprint, sprintf } from './text.ts';

const LEVELS = '{Trace,Debug,Info,Print,Warn,Warning,Error,Fatal,Panic}';

function plainLog(render: (call: LibraryCall) => Value): ApiModel {
  const forged: SinkModel = {
    weakness: 'log-injection',
    when: (call) => call.run.entry.exposed,
    at(call) {
      const [first] = call.args;
      return first && { value: render(call), at: first.at };
    },
  };
  return { sinks: [forged, LOGGED_PASSWORD] };
}

/** These loggers quote or encode what they are given, so a line cannot be forged. */
const STRUCTURED: ApiModel = { sinks: [LOGGED_PASSWORD] };
const LOGRUS = 'github.com/sirupsen/logrus';
const ZAP = 'go.uber.org/zap';

export const logs: Models = {
  'log.{New,Default}': { returns: 'log.Logger' },
  '{log,log.Logger}.{Print,Fatal,Panic}{,ln}': plainLog(sprint),
  '{log,log.Logger}.{Print,Fatal,Panic}f': plainLog(sprintf),
  '{github.com/golang/glog,k8s.io/klog}.{Info,Warning,Error,Fatal}{,ln}': plainLog(sprint),
  '{github.com/golang/glog,k8s.io/klog}.{Info,Warning,Error,Fatal}f': plainLog(sprintf),
  [`{log,log.Logger,${LOGRUS},${LOGRUS}.Logger}.{Fatal,Panic}{,f,ln}`]: { aborts: true },

  // A command-line tool may print a password that it has just made, but a server's output is its log.
  'fmt.Print{,f,ln}': { sinks: [{ ...LOGGED_PASSWORD, when: (call) => call.run.entry.exposed }] },
  'log/slog.{New,Default,With,Logger.With}': { returns: 'log/slog.Logger' },
  'log/slog{,.Logger}.{Debug,Info,Warn,Error}{,Context}': STRUCTURED,
  [`${LOGRUS}{,.Logger}.{New,WithField,WithFields,WithError}`]: { ...STRUCTURED, returns: `${LOGRUS}.Logger` },
  [`${LOGRUS}.{Entry,FieldLogger}`]: { like: `${LOGRUS}.Logger` },
  [`${LOGRUS}{,.Logger}.${LEVELS}{,f,ln}`]: STRUCTURED,
  [`${ZAP}.{S,Logger.Sugar}`]: { returns: `${ZAP}.SugaredLogger` },
  [`${ZAP}.SugaredLogger.${LEVELS}{,f,w}`]: STRUCTURED,
  [`{${ZAP},log/slog}.{String,Any}`]: STRUCTURED,
};
