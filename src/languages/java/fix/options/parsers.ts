import type { Syntax } from '../../../../analysis/syntax.ts';
import type { Draft } from '../../../../edits/draft.ts';
import type { CallFixer } from '../../../../edits/emitter.ts';
import { refuse } from '../../../../edits/refused.ts';
import { useType } from '../imports.ts';
import {
  argumentsOf,
  callOn,
  comesFirst,
  functionAround,
  insertBefore,
  methodOf,
  noRoom,
  statementOf,
} from '../tree.ts';
import { holderOf, localName, originOf, typeOf, usesOf, variableOf } from '../variables.ts';

/** A document's own DTD and entities go on working, as they would not with `disallow-doctype-decl`. */
const FEATURES = [
  'http://xml.org/sax/features/external-general-entities',
  'http://xml.org/sax/features/external-parameter-entities',
  'http://apache.org/xml/features/nonvalidating/load-external-dtd',
];
const USES_FACTORY = /^(?:newDocumentBuilder|newSAXParser|createXML(?:Stream|Event)Reader)$/;

function madeElsewhere(): never {
  return refuse(
    'parser-elsewhere',
    'The parser is not made in plain sight of this call. Switch off external entities where it is made.',
  );
}

/**
 * The call before which the settings go. It throws whatever the settings can throw, so the code still compiles: the
 * one that makes a parser from its factory or, for a parser that has none, the one that parses.
 */
function placeFor(parse: Syntax): Syntax {
  if (/^(?:XMLReader|SAXBuilder)$/.test(typeOf(parse.field('object')) ?? '')) return parse;
  let call: Syntax | undefined = parse;
  while (call?.type === 'method_invocation' && !USES_FACTORY.test(methodOf(call)))
    call = originOf(call.field('object'));
  return call && USES_FACTORY.test(methodOf(call)) ? call : madeElsewhere();
}

export const fixXxe: CallFixer = ({ draft, node, sink }) => {
  const call = placeFor(node);
  const factory = call.field('object') ?? madeElsewhere();
  const statement = statementOf(call) ?? noRoom();
  if (/\.set(?:Validating|XIncludeAware)\(true\)/.test(functionAround(call).text)) {
    refuse(
      'parser-loads-files',
      'The parser is set to load DTDs or included files. Give it an EntityResolver that allows only yours.',
    );
  }
  const isNamed = variableOf(factory) !== undefined;
  const type = factory.field('object')?.text;
  if (!isNamed && (!type || !methodOf(factory).startsWith('new') || !comesFirst(factory, statement))) madeElsewhere();
  const name = isNamed ? factory.text : localName(draft, call, ['factory', 'xmlFactory']);
  const stax = () => useType(draft, 'javax.xml.stream.XMLInputFactory');
  const lines =
    sink.convention?.parser === 'stax'
      ? ['SUPPORT_DTD', 'IS_SUPPORTING_EXTERNAL_ENTITIES'].map(
          (property) => `${name}.setProperty(${stax()}.${property}, false);`,
        )
      : FEATURES.map((feature) => `${name}.setFeature("${feature}", false);`);
  insertBefore(draft, call, [...(isNamed ? [] : [`${type} ${name} = ${factory.text};`]), ...lines].join('\n'));
  draft.replace(factory, name);
  return { summary: 'Keep the XML parser from loading external entities' };
};

/** Whether a call wants nothing but maps, lists and scalars, which is all that the safe constructor makes. */
function loadsPlainData(call: Syntax | undefined): boolean {
  if (!call || !/^load(?:All)?$/.test(methodOf(call))) return methodOf(call).startsWith('dump');
  const type = call.parent?.type === 'cast_expression' ? call.parent.field('type') : holderOf(call)?.type;
  const returned = call.parent?.type === 'return_statement' ? functionAround(call).field('type') : undefined;
  const names = (type ?? returned)?.text.match(/\b[A-Z]\w*/g) ?? (type ? [] : ['?']);
  return names.every((name) =>
    /^(?:\w*Map|\w*List|Iterable|Object|String|Integer|Long|Double|Number|Boolean)$/.test(name),
  );
}

function safeConstructor(draft: Draft, takesOptions: boolean): string {
  const options = takesOptions ? `new ${useType(draft, 'org.yaml.snakeyaml.LoaderOptions')}()` : '';
  return `(new ${useType(draft, 'org.yaml.snakeyaml.constructor.SafeConstructor')}(${options}))`;
}

export const fixYaml: CallFixer = ({ draft, node, sink }) => {
  if (!sink.api.startsWith('org.yaml')) return undefined;
  const variable = variableOf(node.field('object'));
  const creation = originOf(node.field('object'));
  const list = creation?.type === 'object_creation_expression' ? creation.field('arguments') : undefined;
  const calls = variable ? usesOf(variable).map(callOn) : [node];
  if (!list || argumentsOf(creation).length > 0 || !calls.every(loadsPlainData)) {
    refuse(
      'yaml-makes-objects',
      'The loader may be meant to make objects of the program’s classes. Move to SnakeYAML 2, which allows only those that you list.',
    );
  }
  draft.replace(list, safeConstructor(draft, sink.convention?.options !== false));
  return { summary: 'Load the YAML as plain data' };
};
