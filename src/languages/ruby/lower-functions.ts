import type * as Ir from '../../analysis/ir.ts';
import * as ir from '../../analysis/ir-builder.ts';
import type { Syntax } from '../../analysis/syntax.ts';
import { assignLocal, assignTo } from './lower-assignments.ts';
import { lowerBody } from './lower-statements.ts';
import { BLOCK, blockLocals, childrenOf, implied, type Lowering, within } from './lowering.ts';

const REST: Record<string, Pick<Ir.Parameter, 'name' | 'rest'>> = {
  splat_parameter: { name: '%rest', rest: 'list' },
  forward_parameter: { name: '%rest', rest: 'list' },
  hash_splat_parameter: { name: '%options', rest: 'map' },
};

/** Makes the last value on each path a `return` of its own. */
function returning(node: Ir.Node): Ir.Node {
  switch (node.op) {
    case 'jump':
    case 'loop':
      return node;
    case 'block': {
      const last = node.body.at(-1);
      return last ? { ...node, body: node.body.with(-1, returning(last)) } : node;
    }
    case 'branch':
      return {
        ...node,
        consequent: returning(node.consequent),
        alternative: node.alternative && returning(node.alternative),
      };
    case 'try':
      return { ...node, body: returning(node.body), handlers: node.handlers.map(returning) };
    default:
      return ir.jump(node, 'return', node);
  }
}

/** The parameters, and the statements that give names to parts of them. */
function signatureOf(cx: Lowering, list: Syntax | undefined): { parameters: Ir.Parameter[]; prologue: Ir.Node[] } {
  const parameters: Ir.Parameter[] = [];
  const prologue: Ir.Node[] = [];
  for (const node of childrenOf(list)) {
    const { start, end } = node;
    const name = node.type === 'identifier' ? node.text : node.field('name')?.text;
    if (name) cx.locals.names.add(name);
    if (node.role === 'locals' || node.type === 'hash_splat_nil') continue;
    if (node.type === 'block_parameter') {
      parameters.push({ start, end, name: BLOCK });
      if (name) prologue.push(assignLocal(cx, node, node, name, ir.name(implied(node), BLOCK)));
    } else if (node.type === 'destructured_parameter') {
      parameters.push({ start, end, name: `%${start}` });
      prologue.push(assignTo(cx, node, node, ir.name(node, `%${start}`)));
    } else {
      const fallback = node.field('value');
      const rest = REST[node.type];
      parameters.push({
        start,
        end,
        name: name ?? rest?.name ?? '',
        rest: rest?.rest,
        fallback: fallback && cx.lower(fallback),
      });
    }
  }
  return { parameters, prologue };
}

function bodyOf(cx: Lowering, node: Syntax, prologue: readonly Ir.Node[]): Ir.Node {
  const body = returning(lowerBody(cx, node.field('body'), node));
  return body.op === 'block' ? { ...body, body: [...prologue, ...body.body] } : ir.block(body, [...prologue, body]);
}

/** A block that names no parameters calls its first `it`, or numbers them. */
function impliedParameters(cx: Lowering, block: Syntax): Ir.Parameter[] {
  const used = block.findAll(
    ({ type, text, role }) => type === 'identifier' && role !== 'method' && /^(?:it|_[12])$/.test(text),
    ({ type }) => type !== 'block' && type !== 'do_block',
  );
  const texts = new Set(used.map(({ text }) => text));
  const names = texts.has('_2') ? ['_1', '_2'] : [...texts].slice(0, 1);
  for (const name of names) cx.locals.names.add(name);
  return names.map((name) => ({ ...implied(block), name }));
}

export function lowerBlock(cx: Lowering, block: Syntax, list = block.field('parameters')): Ir.Closure {
  return within(cx, { locals: blockLocals(cx) }, () => {
    const { parameters, prologue } = list
      ? signatureOf(cx, list)
      : { parameters: impliedParameters(cx, block), prologue: [] };
    return {
      op: 'closure',
      start: block.start,
      end: block.end,
      name: '',
      parameters,
      body: bodyOf(cx, block, prologue),
    };
  });
}

export function lowerMethod(cx: Lowering, node: Syntax): Ir.Closure {
  return within(cx, { locals: { names: new Set() } }, () => {
    const name = node.field('name')?.text ?? '';
    const { parameters, prologue } = signatureOf(cx, node.field('parameters'));
    const yields = /\byield\b|\.\.\.\)/.test(node.text);
    if (yields && !parameters.some((each) => each.name === BLOCK)) parameters.push({ ...implied(node), name: BLOCK });
    const body = within(cx, { method: { name, parameters } }, () => bodyOf(cx, node, prologue));
    return { op: 'closure', start: node.start, end: node.end, name, parameters, receiver: 'self', body };
  });
}
