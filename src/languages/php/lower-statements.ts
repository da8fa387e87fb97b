import type { Node } from '../../analysis/ir.ts';
import * as ir from '../../analysis/ir-builder.ts';
import type { Syntax } from '../../analysis/syntax.ts';
import { lowerOutput } from './lower-calls.ts';
import { lowerWrite } from './lower-variables.ts';
import { builtin, codeIn, hoist, type Lowering } from './lowering.ts';
import { constantName, noteImports } from './names.ts';
import { openAt } from './page.ts';

/** The grammar reads all but the last value of `<?= $a, $b ?>` as an error. */
const SHORT_ECHO = /<\?=(?:(?:[^;?]|\?(?!>))*,)?\s*$/;
/** A program's own exceptions carry messages that are written for its users. These do not. */
const INTERNAL_ERROR = /\b(?:Exception|Throwable|Error|ErrorException)\b|PDO|sql|Query|DBAL|Database/i;
const MAX_GAP_AFTER_TAG = 200;

function isShortEcho({ source, start }: Syntax): boolean {
  const before = source.slice(Math.max(start - MAX_GAP_AFTER_TAG, 0), start);
  return before.includes('<?=') && SHORT_ECHO.test(before);
}

function listed(node: Syntax): Syntax[] {
  return node.type === 'sequence_expression' ? node.children.flatMap(listed) : [node];
}

function lowerIf(file: Lowering, node: Syntax): Node {
  const open = openAt(file.page, node.start);
  const arms = [node, ...node.fields('alternative')].map((clause) => {
    // Each arm continues the markup from before the `if`, not from the arm above it.
    openAt(file.page, clause.start);
    file.page.open = open;
    const condition = clause.field('condition');
    return { clause, test: condition && file.lower(condition), body: file.lower(clause.field('body')) };
  });
  const chain = arms.reduceRight<Node | undefined>(
    (rest, { clause, test, body }) => (test ? ir.branch(clause, test, body, rest) : body),
    undefined,
  );
  return chain ?? ir.block(node, []);
}

/** A loop that writes to its current element, as one that cleans every field does, leaves the array with what it wrote. */
function lowerForeach(file: Lowering, node: Syntax): Node {
  const [subject, binding, ...statements] = codeIn(node);
  const [key, value] = binding?.type === 'pair' ? binding.children : [undefined, binding];
  const written = value?.type === 'by_ref' ? value.first?.text : `${subject?.text}[${key?.text}]`;
  const element = { written: written?.replace(/\s/g, '') ?? '', held: `%element ${node.start}`, isWritten: false };
  const array = file.lower(subject);
  file.elements.push(element);
  const body = statements.map(file.lower);
  file.elements.pop();
  return ir.withTemporary(node, array, (items) => {
    const item = ir.operator(items, 'element', items);
    const next = [
      lowerWrite(file, value ?? node, value, element.isWritten ? ir.declare(items, element.held, item) : item),
    ];
    if (key) next.push(lowerWrite(file, key, key, ir.operator(items, 'key', items)));
    const loop = ir.loop(node, undefined, ir.block(node, [...next, ...body]));
    if (!element.isWritten) return [loop];
    const end = { start: node.end, end: node.end };
    const refilled = builtin(end, '%refilled', items, ir.name(end, element.held));
    return [ir.declare(items, element.held, ir.constant(items, '')), loop, lowerWrite(file, end, subject, refilled)];
  });
}

function lowerSwitch(file: Lowering, node: Syntax): Node {
  return ir.withTemporary(node, file.lower(node.field('condition')), (subject) => {
    const cases = codeIn(node.field('body')).map((at) => {
      const value = at.field('value');
      const body = codeIn(at).filter((child) => child !== value);
      return {
        at,
        tests: value ? [ir.operator(value, '==', subject, file.lower(value))] : [],
        body: body.map(file.lower),
      };
    });
    // Variables belong to the function, never to a block.
    return [{ ...ir.fallThroughSwitch(node, cases), scoped: undefined }];
  });
}

export function statements(file: Lowering): ir.Lowerings {
  const { lower } = file;
  const block = (node: Syntax) => ir.block(node, codeIn(node).map(lower));
  const nothing = (node: Syntax) => ir.block(node, []);
  const echo = (node: Syntax) => {
    const printed = codeIn(node).flatMap(listed);
    return ir.block(
      node,
      printed.map((each) => lowerOutput(file, printed.length > 1 ? each : node, 'echo', each)),
    );
  };
  const handler = (clause: Syntax) => {
    const name = clause.field('name');
    const isInternal = INTERNAL_ERROR.test(clause.field('type')?.text ?? '');
    const caught = name
      ? [lowerWrite(file, name, name, isInternal ? ir.operator(name, 'caught') : ir.unknown(name))]
      : [];
    return ir.block(clause, [...caught, lower(clause.field('body'))]);
  };

  return {
    compound_statement: block,
    colon_block: block,
    echo_statement: echo,
    expression_statement: (node) => (isShortEcho(node) ? echo(node) : lower(node.first)),
    ERROR: (node) => (isShortEcho(node) ? echo(node) : ir.unknown(node, codeIn(node).map(lower), node.type)),
    if_statement: (node) => lowerIf(file, node),
    foreach_statement: (node) => lowerForeach(file, node),
    switch_statement: (node) => lowerSwitch(file, node),
    while_statement: (node) => ir.loop(node, lower(node.field('condition')), lower(node.field('body'))),
    do_statement(node) {
      const body = lower(node.field('body'));
      const test = lower(node.field('condition'));
      return ir.loop(node, undefined, ir.block(node, [body, test]));
    },
    for_statement(node) {
      const [start, test, step] = ['initialize', 'condition', 'update'].map((role) => node.fields(role).map(lower));
      const body = codeIn(node).filter(({ role }) => role === undefined || role === 'body');
      return ir.block(node, [
        ...(start ?? []),
        ir.loop(node, test?.[0], ir.block(node, [...body.map(lower), ...(step ?? [])])),
      ]);
    },
    try_statement(node) {
      const body = lower(node.field('body'));
      const handlers = node.children.filter(({ type }) => type === 'catch_clause').map(handler);
      const cleanup = node.child('finally_clause');
      return ir.attempt(node, body, handlers, cleanup && lower(cleanup.field('body')));
    },
    return_statement(node) {
      const [value] = codeIn(node);
      return ir.jump(node, 'return', value && lower(value));
    },
    break_statement: (node) => ir.jump(node, 'break'),
    continue_statement: (node) => ir.jump(node, 'continue'),
    namespace_definition(node) {
      file.names = { ...file.names, namespace: node.field('name')?.text ?? '', imports: new Map() };
      return node.field('body') ? lower(node.field('body')) : nothing(node);
    },
    namespace_use_declaration(node) {
      noteImports(file.names, node);
      return nothing(node);
    },
    const_declaration(node) {
      for (const element of codeIn(node)) {
        const [name, value] = element.children;
        if (name) hoist(file, element, constantName(file.names, name.text), lower(value));
      }
      return nothing(node);
    },
    declare_statement: (node) => ir.block(node, codeIn(node).slice(1).map(lower)),
    // The code that a `goto` skips is analysed as if it ran.
    goto_statement: nothing,
    named_label_statement: nothing,
    empty_statement: nothing,
  };
}
