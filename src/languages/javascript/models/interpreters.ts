import { HAZARD } from '../../../analysis/hazards.ts';
import { walk } from '../../../analysis/ir-walk.ts';
import type { LibraryCall, Models, SinkModel } from '../../../analysis/library/model.ts';
import { constantOption, valueAt } from '../../../analysis/library/operands.ts';
import { isStructured } from '../../../analysis/solver/values.ts';
import { declaresOlder } from '../manifests.ts';
import { memberAt } from './origins.ts';

const CODE: SinkModel = { weakness: 'code-injection', at: [0] };
const DESERIALISES: SinkModel = { weakness: 'unsafe-deserialization', at: [0] };

const isText = ({ args: [first] }: LibraryCall) =>
  first !== undefined && !isStructured(first.value) && (first.value.kind === 'text' || first.value.taint !== undefined);

/** From version 4, js-yaml builds no functions. */
const isSafeYaml = (call: LibraryCall) =>
  call.args.length > 1 || !declaresOlder(call.run.program, call.run.scope.path, 'js-yaml', '4');

/** A pattern that is compiled in a `try` and thrown away matches nothing: the code only asks whether it is valid. */
function isProbe({ run, at }: LibraryCall): boolean {
  let found = false;
  walk(run.frame.node, (node) => {
    found ||= node.op === 'try' && node.body.op === 'block' && node.body.body.some((each) => each === at);
  });
  return found;
}

/** Libraries that run, compile or parse the text that they are given. */
export const interpreters: Models = {
  'globalThis.{setTimeout,setInterval}': { sinks: [{ ...CODE, when: isText }] },
  '{safe-eval,notevil,eval,mathjs.eval,vm2.{VM,NodeVM}.run}': { sinks: [CODE] },
  '{globalThis.{require,import},child_process.fork}': { sinks: [{ weakness: 'file-inclusion', at: [0] }] },

  '{{ejs,pug,jade,swig}.{render,compile},handlebars.{compile,precompile},nunjucks{,.Environment}.renderString,nunjucks.compile,{lodash,underscore,dot}.template,lodash/template,dot.compile,eta.Eta.renderString,angular.$compile}':
    { sinks: [{ weakness: 'template-injection', at: [0] }] },
  'nunjucks.configure': { returns: 'nunjucks.Environment' },
  'twig.twig': { sinks: [{ weakness: 'template-injection', at: memberAt(0, 'data') }] },

  '{node-serialize.unserialize,serialize-to-js.deserialize,funcster.deepDeserialize,cryo.parse}': {
    sinks: [DESERIALISES],
  },
  'js-yaml.{load,loadAll}': { passes: [0], sinks: [{ ...DESERIALISES, safe: isSafeYaml }] },
  '{js-yaml.safeLoad,globalThis.JSON.parse}': { passes: [0], sinks: [{ ...DESERIALISES, safe: true }] },
  '{libxmljs,libxmljs2}.{parseXml,parseXmlString,parseXmlAsync}': {
    passes: [0],
    sinks: [{ weakness: 'xxe', at: [0], safe: (call) => constantOption(call, 'noent') !== true }],
  },

  'neo4j-driver.driver': { returns: 'neo4j-driver.Driver' },
  'neo4j-driver.Driver.session': { returns: 'neo4j-driver.Session' },
  'neo4j-driver.{Session.run,Driver.executeQuery}': {
    sinks: [{ weakness: 'nosql-injection', at: [0], hazards: HAZARD.sqlQuoted }],
  },
  'redis.createClient': { returns: 'ioredis' },
  'ioredis{,.Redis}': { returns: 'ioredis' },
  'ioredis.eval': { sinks: [CODE] },

  'xpath.{select,select1,evaluate,parse}': { sinks: [{ weakness: 'xpath-injection', at: [0] }] },
  'xpath.useNamespaces': { returns: 'xpath.select' },
  'ldapjs.createClient': { returns: 'ldapjs.Client' },
  'ldapts.Client': { like: 'ldapjs.Client' },
  'ldapjs.Client.search': {
    sinks: [{ weakness: 'ldap-injection', at: (call) => memberAt(1, 'filter')(call) ?? call.args[1] }],
  },
  'ldapjs.parseFilter': { sinks: [{ weakness: 'ldap-injection', at: [0] }] },
  '{ldapjs,ldapts}.EqualityFilter': { clears: HAZARD.ldap },

  'globalThis.RegExp': {
    sinks: [
      { weakness: 'regex-injection', at: [0], when: (call) => valueAt(call, 0)?.kind !== 'constant' && !isProbe(call) },
    ],
  },
  '{globalThis.RegExp.escape,lodash.escapeRegExp,lodash/escapeRegExp,escape-string-regexp}': { clears: HAZARD.regex },
};
