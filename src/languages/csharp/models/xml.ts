import type { LibraryCall, Models, SinkModel } from '../../../analysis/library/model.ts';
import { objectOf, receiverOf, remembered, valueAt } from '../../../analysis/library/operands.ts';
import { primitiveIn, type Value } from '../../../analysis/solver/values.ts';
import { frameworkOf, projectOf } from '../project.ts';
import { PATH_UNLESS_STREAM } from './files.ts';
import { apiNameOf, extensionOf, propertyOf } from './objects.ts';

const XML = 'System.Xml';
const DOCUMENT = `${XML}.XmlDocument`;
const TEXT_READER = `${XML}.XmlTextReader`;
const XPATH = { sinks: [{ weakness: 'xpath-injection', at: [0] }] } as const;
const FIRST_SAFE_FRAMEWORK = 4.52;

/** Whether a parser fetches external entities: because it is given a resolver, or by an old framework's default. */
function resolves({ run }: LibraryCall, parser: Value | undefined): boolean {
  const resolver = propertyOf(parser, 'XmlResolver');
  if (resolver) return apiNameOf(resolver) === 'XmlUrlResolver';
  return (frameworkOf(projectOf(run.program.manifests, run.scope.path)) ?? Infinity) < FIRST_SAFE_FRAMEWORK;
}

/** Whether a DTD is read, if the program says so either way. */
function readsDtd(parser: Value | undefined): boolean | undefined {
  const [processing, prohibited] = [propertyOf(parser, 'DtdProcessing'), propertyOf(parser, 'ProhibitDtd')];
  if (processing) return apiNameOf(processing) === 'Parse';
  return prohibited && primitiveIn(prohibited) === false;
}

const CREATES_READER: SinkModel = {
  weakness: 'xxe',
  at: [0],
  safe: (call) => !readsDtd(valueAt(call, 1)) || primitiveIn(propertyOf(valueAt(call, 1), 'XmlResolver')) === null,
};

/** A text reader is set up after it is made, so it is judged where it is read. */
function readsFrom(readerOf: (call: LibraryCall) => Value | undefined): SinkModel {
  return {
    weakness: 'xxe',
    at(call) {
      const value = remembered(readerOf(call), 'input');
      return value && { value, at: call.args[0]?.at ?? call.at };
    },
    when: (call) => remembered(readerOf(call), 'input') !== undefined,
    safe: (call) => readsDtd(readerOf(call)) === false || !resolves(call, readerOf(call)),
  };
}

const GIVEN_READER = readsFrom((call) => valueAt(call, 0));
const LOADS: SinkModel = {
  weakness: 'xxe',
  at: [0],
  when: (call) => !apiNameOf(valueAt(call, 0))?.startsWith('Xml'),
  safe: (call) => !resolves(call, receiverOf(call)),
};

export const xml: Models = {
  [`${XML}.{XmlUrlResolver,XmlReaderSettings.DtdProcessing,DtdProcessing.{Parse,Prohibit,Ignore}}`]: { passes: [] },
  [`${XML}.XmlReader.Create`]: {
    returns: `${XML}.XmlReader`,
    passes: [0],
    sinks: [CREATES_READER, PATH_UNLESS_STREAM],
  },
  [TEXT_READER]: {
    evaluate: (call) => objectOf(call, TEXT_READER, { input: valueAt(call, 0) }),
    sinks: [PATH_UNLESS_STREAM],
  },
  [`${TEXT_READER}.{Read,ReadAsync,MoveToContent,ReadToFollowing}`]: { sinks: [readsFrom(receiverOf)] },
  [`${DOCUMENT}.{LoadXml,InnerXml=}`]: { sinks: [LOADS] },
  [`${DOCUMENT}.Load`]: { sinks: [LOADS, GIVEN_READER, PATH_UNLESS_STREAM] },
  [`${DOCUMENT}.Save`]: { sinks: [PATH_UNLESS_STREAM] },
  [`${XML}.Linq.{XDocument,XElement}.Load`]: { passes: [], sinks: [GIVEN_READER, PATH_UNLESS_STREAM] },
  [`${XML}.Serialization.XmlSerializer.Deserialize`]: { passes: [0], sinks: [GIVEN_READER] },

  [`{${DOCUMENT},${XML}.{XmlNode,XmlElement},*}.Select{Nodes,SingleNode}`]: XPATH,
  [`${DOCUMENT}.DocumentElement`]: { type: `${XML}.XmlElement` },
  [`{${DOCUMENT},${XML}.XPath.XPathDocument,*}.CreateNavigator`]: { returns: `${XML}.XPath.XPathNavigator` },
  [`${XML}.XPath.{XPathNavigator.{Select,SelectSingleNode,Evaluate,Compile},XPathExpression.Compile}`]: XPATH,
  [`${XML}.XPath.Extensions.XPath{SelectElement,SelectElements,Evaluate}`]: XPATH,
  '*.XPath{SelectElement,SelectElements,Evaluate}': extensionOf(`${XML}.XPath.Extensions`),
};
