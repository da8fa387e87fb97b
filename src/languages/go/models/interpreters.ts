import { HAZARD, SHELL } from '../../../analysis/hazards.ts';
import { whatRuns } from '../../../analysis/library/commands.ts';
import type { ApiModel, LibraryCall, Models, Operand, Slot } from '../../../analysis/library/model.ts';
import { objectOf, receiverOf, remembered, stringAt, valueAt } from '../../../analysis/library/operands.ts';
import { secretArgument } from '../../../analysis/library/settings/index.ts';
import { operandAt } from '../../../analysis/solver/library-calls.ts';
import { constantOf } from '../../../analysis/solver/values.ts';
import type { WeaknessId } from '../../../model/weakness-id.ts';
import { fallible, internalError } from './results.ts';
import { struct } from './structs.ts';

// Whatever runs text as a program, a query or a pattern, other than a database.

const COMMAND = 'os/exec.Cmd';
const LDAP = 'github.com/go-ldap/ldap';
const LIBXML = 'github.com/lestrrat-go/libxml2/parser';
const INTERPRETER = /(?:^|\/)(?:python[\d.]*|node|perl|ruby|php|lua)$/;
const weakness = 'command-injection';

function runs(kind: WeaknessId, ...at: Slot[]): ApiModel {
  return { sinks: [{ weakness: kind, at }] };
}

/** `program` is the position of the program's name; its arguments follow. */
function command(program: number): ApiModel {
  const at = (call: LibraryCall) => whatRuns(call, call.args.slice(program));
  const script = (call: LibraryCall) => {
    const runsScript =
      INTERPRETER.test(stringAt(call, program) ?? '') && /^-[cer]$/.test(stringAt(call, program + 1) ?? '');
    return runsScript ? call.args[program + 2] : undefined;
  };
  return {
    evaluate: (call) =>
      objectOf(call, COMMAND, { program: valueAt(call, program), argument: valueAt(call, program + 1) }),
    sinks: [
      { weakness, at, convention: { program } },
      { weakness: 'code-injection', at: script },
    ],
  };
}

/** What runs once the program has set a command's `Args`, or with `option`, the input of a shell that has no script. */
function setAfterwards(option?: string) {
  return (call: LibraryCall): Operand | undefined => {
    const [program, argument] = ['program', 'argument'].map((name) => remembered(receiverOf(call), name));
    if (!program || (option && argument)) return undefined;
    const words = [program, ...(option ? [constantOf(option)] : [])].map((value) => ({ value, at: call.at }));
    const running = whatRuns(call, [...words, ...call.args]);
    return running?.value === program ? undefined : running;
  };
}

/** The list of arguments starts with the program's own name, which decides nothing. */
function withArgumentList(program: Slot, list: Slot) {
  return (call: LibraryCall): Operand | undefined =>
    whatRuns(call, [operandAt(call, [program]), operandAt(call, [list])]);
}

function expandsEntities(call: LibraryCall): boolean {
  return remembered(receiverOf(call), 'expands') !== undefined;
}

export const interpreters: Models = {
  'os/exec.Command': command(0),
  'os/exec.CommandContext': command(1),
  'golang.org/x/sys/execabs': { like: 'os/exec' },
  'os/exec.LookPath': { evaluate: (call) => valueAt(call, 0) },
  [COMMAND]: { ...struct(COMMAND), sinks: [{ weakness, at: withArgumentList('Path', 'Args') }] },
  [`${COMMAND}.Args=`]: { sinks: [{ weakness, at: setAfterwards() }] },
  [`${COMMAND}.Stdin=`]: { sinks: [{ weakness, at: setAfterwards('-c') }] },
  [`${COMMAND}.{Output,CombinedOutput}`]: fallible(),
  [`${COMMAND}.{Run,Start,Wait}`]: { evaluate: internalError },
  '{os.StartProcess,syscall.{Exec,ForkExec,StartProcess},golang.org/x/sys/unix.Exec}': {
    sinks: [{ weakness, at: withArgumentList(0, 1) }],
  },
  'golang.org/x/crypto/ssh.Dial': { returns: 'golang.org/x/crypto/ssh.Client' },
  'golang.org/x/crypto/ssh.Client.NewSession': { returns: 'golang.org/x/crypto/ssh.Session' },
  'golang.org/x/crypto/ssh.Session.{Run,Start,Output,CombinedOutput}': runs(weakness, 0),
  '{github.com/alessio/shellescape,al.essio.dev/pkg/shellescape}.{Quote,QuoteCommand}': { clears: HAZARD.shellBare },
  'github.com/kballard/go-shellquote.Join': { clears: SHELL },

  'plugin.Open': runs('file-inclusion', 0),
  'github.com/robertkrimen/otto.New': { returns: 'github.com/robertkrimen/otto.Otto' },
  'github.com/robertkrimen/otto{,.Otto}.{Run,Eval}': runs('code-injection', 0),
  'github.com/dop251/goja.New': { returns: 'github.com/dop251/goja.Runtime' },
  'github.com/dop251/goja.Runtime.{RunString,RunScript}': runs('code-injection', -1),
  'github.com/yuin/gopher-lua.NewState': { returns: 'github.com/yuin/gopher-lua.LState' },
  'github.com/yuin/gopher-lua.LState.{DoString,LoadString}': runs('code-injection', 0),
  'github.com/yuin/gopher-lua.LState.{DoFile,LoadFile}': runs('file-inclusion', 0),
  'github.com/traefik/yaegi/interp.New': { returns: 'github.com/traefik/yaegi/interp.Interpreter' },
  'github.com/traefik/yaegi/interp.Interpreter.Eval{,WithContext}': runs('code-injection', -1),
  'github.com/dlclark/regexp2.{Compile,MustCompile}': runs('regex-injection', 0),
  'github.com/dlclark/regexp2.Escape': { clears: HAZARD.regex },

  [`${LDAP}.NewSearchRequest`]: runs('ldap-injection', 6),
  [`${LDAP}.SearchRequest`]: runs('ldap-injection', 'Filter'),
  [`${LDAP}.{EscapeFilter,EscapeDN}`]: { clears: HAZARD.ldap },
  [`${LDAP}.{Dial,DialURL,DialTLS}`]: { returns: `${LDAP}.Conn` },
  [`${LDAP}.Conn.Bind`]: { sinks: [secretArgument('hardcoded-password', [1])] },
  'gopkg.in/ldap': { like: LDAP },

  'github.com/antchfx/{xmlquery,htmlquery,jsonquery}.{Find,FindOne,Query,QueryAll}': runs('xpath-injection', 1),
  '{github.com/antchfx/xpath,gopkg.in/xmlpath,launchpad.net/xmlpath}.{Compile,MustCompile}': runs('xpath-injection', 0),
  'github.com/ChrisTrenkamp/goxpath.{Parse,MustParse,ParseExec}': runs('xpath-injection', 0),

  // The standard library's parser never loads an entity. This binding does when it is told to.
  [`${LIBXML}.XMLParseNoEnt`]: {},
  [`${LIBXML}.New`]: {
    evaluate(call) {
      const option = call.args.find(({ value }) => value.kind === 'thing' && value.api?.member === 'XMLParseNoEnt');
      return objectOf(call, `${LIBXML}.Parser`, { expands: option?.value });
    },
  },
  [`${LIBXML}.Parser.Parse{,String,Reader}`]: {
    sinks: [{ weakness: 'xxe', at: [0], safe: (call) => !expandsEntities(call) }],
  },
};
