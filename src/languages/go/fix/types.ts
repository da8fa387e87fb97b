import type { Syntax } from '../../../analysis/syntax.ts';
import type { SourceFile } from '../../../edits/source-file.ts';
import { listed } from '../lower-assignments.ts';
import { calleeOf, declarationOf } from './calls.ts';
import { isDeclaring, packageMates } from './names.ts';

// What the source says of an expression's type, as far as fixes need it. Nothing is guessed.

export type Kind = 'string' | 'bytes' | 'strings';

const GIVES: readonly [Kind, RegExp][] = [
  [
    'string',
    /^(?:string|fmt\.Sprint(?:f|ln)?|strconv\.(?:Itoa|Quote|Format\w+)|(?:file)?path\.(?:Join|Clean|Base|Dir|Ext)|os\.Getenv|chi\.URLParam|url\.\w+(?:Une|E)scape|strings\.(?:Trim\w*|To(?:Lower|Upper)|Title|Replace(?:All)?|Join))$/,
  ],
  [
    'string',
    /\.(?:(?:Post)?FormValue|PathValue|Referer|UserAgent|String|Error|ByName|QueryParam|GetHeader|(?:Default)?PostForm|DefaultQuery|(?:Query\(\)|Header|Form|PostForm)\.Get)$|^(?:c|ctx)\.(?:Get)?(?:Query|Params?)$/,
  ],
  ['bytes', /^(?:io|ioutil)\.ReadAll$|\.GetRawData$/],
  ['strings', /^(?:mux\.Vars|strings\.(?:Split|SplitN|Fields))$|\.(?:QueryArray|PostFormArray)$/],
];
const WRITTEN: Record<string, Kind> = {
  string: 'string',
  '[]byte': 'bytes',
  '[]string': 'strings',
  'map[string]string': 'strings',
};
const MAX_HOPS = 6;

function agreed(kinds: readonly (Kind | undefined)[]): Kind | undefined {
  return new Set(kinds).size === 1 ? kinds[0] : undefined;
}

/** Every declaration of the name in the function, which need not be told apart if they agree. */
export function declarationsOf(use: Syntax): Syntax[] {
  return declarationOf(use).findAll((node) => node.text === use.text && node.start < use.start && isDeclaring(node));
}

/** The expression that a declaration gives its variable, or the call whose first result it is. */
export function initialValue(name: Syntax): Syntax | undefined {
  const holder = name.role === 'name' ? name.parent : name.parent?.parent;
  const names = name.role === 'name' ? holder?.fields('name') : listed(name.parent);
  return listed(holder?.field('value') ?? holder?.field('right'))[names?.indexOf(name) ?? -1];
}

function declaredKind(file: SourceFile, name: Syntax, hops: number): Kind | undefined {
  const type = name.role === 'name' ? name.parent?.field('type') : undefined;
  if (type) return name.parent?.type.startsWith('variadic') ? undefined : WRITTEN[type.text];
  const range = name.parent?.parent?.type === 'range_clause' ? name.parent.parent : undefined;
  if (!range) return kindOf(file, initialValue(name), hops);
  return listed(name.parent)[1] === name && kindOf(file, range.field('right'), hops) === 'strings'
    ? 'string'
    : undefined;
}

/** A field is text if the package declares fields of its name, and all of them as text. */
function fieldKind(file: SourceFile, node: Syntax): Kind | undefined {
  if (/\.URL\.(?:Path|RawQuery)$|^(?:r|req)\.(?:Host|RequestURI)$|\.Filename$/.test(node.text)) return 'string';
  const declaration = new RegExp(
    `(?:^|[{;])[ \\t]*(?:\\w+, )*${node.field('field')?.text}(?:, \\w+)*[ \\t]+([\\w.*[\\]]+)`,
    'gm',
  );
  const found = [file.text, ...packageMates(file)].flatMap((text) => [...text.matchAll(declaration)]);
  return agreed(found.map(([, type = '']) => WRITTEN[type]));
}

export function kindOf(file: SourceFile, node: Syntax | undefined, hops = MAX_HOPS): Kind | undefined {
  if (!node || hops === 0) return undefined;
  const inner = (each: Syntax | undefined) => kindOf(file, each, hops - 1);
  switch (node.type) {
    case 'interpreted_string_literal':
    case 'raw_string_literal':
      return 'string';
    case 'parenthesized_expression':
    case 'slice_expression':
      return inner(node.first);
    case 'binary_expression':
      return node.field('operator')?.type === '+'
        ? (inner(node.field('right')) ?? inner(node.field('left')))
        : undefined;
    case 'type_conversion_expression':
    case 'type_assertion_expression':
    case 'composite_literal':
      return WRITTEN[node.field('type')?.text ?? ''];
    case 'index_expression':
      if (/\.(?:Query\(\)|Form|PostForm|Header)$/.test(node.first?.text ?? '')) return 'strings';
      return inner(node.first) === 'strings' ? 'string' : undefined;
    case 'selector_expression':
      return fieldKind(file, node);
    case 'identifier':
      return agreed(declarationsOf(node).map((name) => declaredKind(file, name, hops - 1)));
    case 'call_expression':
      return (
        GIVES.find(([, pattern]) => pattern.test(calleeOf(node)))?.[0] ?? (isValuesGet(node) ? 'string' : undefined)
      );
    default:
      return undefined;
  }
}

/** `query.Get("name")`, where `query` holds a request's values. */
function isValuesGet(call: Syntax): boolean {
  const receiver = calleeOf(call).endsWith('.Get') ? call.field('function')?.first : undefined;
  const names = receiver?.type === 'identifier' ? declarationsOf(receiver) : [];
  const holdsValues = (name: Syntax) =>
    /\.(?:Query\(\)|Form|PostForm)$|^url\.Values$/.test((name.parent?.field('type') ?? initialValue(name))?.text ?? '');
  return names.length > 0 && names.every(holdsValues);
}
