import type * as Ir from '../../analysis/ir.ts';
import * as ir from '../../analysis/ir-builder.ts';
import type { Syntax } from '../../analysis/syntax.ts';
import { nameIn } from './literals.ts';
import { assignTo, destructure, storeBack } from './lower-assignments.ts';
import { lowerBlock } from './lower-functions.ts';
import { lowerBody } from './lower-statements.ts';
import {
  BLOCK,
  blockLocals,
  childrenOf,
  implied,
  isLocal,
  type Lowering,
  type Lowerings,
  self,
  within,
} from './lowering.ts';

const IN_PLACE =
  /^(?:(?:g?sub|tr|delete|[lr]?strip|chomp|squish|squeeze|downcase|upcase|map|collect|select|filter|reject)!|concat|prepend)$/;
const LOOPS = /^(?:each|each_pair|each_with_index)$/;

/** A variable, or else a call with no arguments. */
export function lowerBareName(cx: Lowering, node: Syntax): Ir.Node {
  return isLocal(cx, node.text) ? ir.name(node, node.text) : ir.methodCall(node, self(node), node.text, []);
}

/** `&:name` as the block that it stands for. */
function symbolBlock(symbol: Syntax, method: string): Ir.Closure {
  const body = ir.jump(symbol, 'return', ir.methodCall(symbol, ir.name(implied(symbol), '%item'), method, []));
  const { start, end } = symbol;
  return { op: 'closure', start, end, name: '', parameters: [{ start, end, name: '%item' }], body };
}

/** An argument, or an entry of a hash. A pair whose key is computed becomes a hash of its own. */
export function lowerPair(cx: Lowering, node: Syntax): Ir.Argument {
  const [first, second] = childrenOf(node);
  switch (node.type) {
    case 'splat_argument':
    case 'forward_argument':
      return { value: first ? cx.lower(first) : ir.name(node, '%rest'), spread: 'list' };
    case 'hash_splat_argument':
      return { value: first ? cx.lower(first) : ir.name(node, '%options'), spread: 'map' };
    case 'block_argument': {
      if (!first) return { name: BLOCK, value: ir.name(node, BLOCK) };
      const method = nameIn(first);
      return { name: BLOCK, value: method ? symbolBlock(first, method) : cx.lower(first) };
    }
    case 'pair': {
      const name = nameIn(first);
      if (name !== undefined && first) return { name, value: second ? cx.lower(second) : lowerBareName(cx, first) };
      return { value: ir.collection(node, 'map', [{ key: cx.lower(first), value: cx.lower(second) }]) };
    }
    default:
      return { value: cx.lower(node) };
  }
}

function argumentsOf(cx: Lowering, node: Syntax): Ir.Argument[] {
  const args = childrenOf(node.child('argument_list')).map((each) => lowerPair(cx, each));
  const block = node.field('block');
  return block ? [...args, { name: BLOCK, value: lowerBlock(cx, block) }] : args;
}

/** `each` with a block is a loop, so that `return`, `break` and outer variables mean what they do in Ruby. */
function lowerEach(cx: Lowering, node: Syntax, receiver: Ir.Node, block: Syntax, method: string): Ir.Node {
  return within(cx, { locals: blockLocals(cx) }, () => {
    const targets = childrenOf(block.field('parameters'));
    for (const { type, text } of targets) if (type === 'identifier') cx.locals.names.add(text);
    const [first, second] = targets;
    const element = ir.operator(receiver, 'element', receiver);
    const bindings =
      !second || method === 'each_with_index'
        ? [
            assignTo(cx, first ?? receiver, first, element),
            assignTo(cx, second ?? receiver, second, ir.operator(implied(block), 'numeric')),
          ]
        : [destructure(cx, receiver, targets, ir.methodCall(receiver, receiver, '%pair', []))];
    const body = lowerBody(cx, block.field('body'), block);
    return ir.loop(node, undefined, ir.block(block, [...bindings, body], true));
  });
}

function lowerSuper(cx: Lowering, node: Syntax): Ir.Node {
  const own = (cx.method?.parameters ?? []).map(({ name, rest }) => ({
    value: ir.name(implied(node), name),
    spread: rest,
    name: name === BLOCK ? name : undefined,
  }));
  const args = node.field('arguments') ? argumentsOf(cx, node) : [...own, ...argumentsOf(cx, node)];
  return ir.call(node, ir.field(node, ir.operator(implied(node), 'super'), cx.method?.name ?? ''), args);
}

function lowerCall(cx: Lowering, node: Syntax): Ir.Node {
  const written = node.field('receiver');
  const method = node.field('method')?.text ?? 'call';
  const block = node.field('block');
  if (!written && method === 'super') return lowerSuper(cx, node);
  const receiver = written ? cx.lower(written) : self(node);
  if (written && block?.field('parameters') && LOOPS.test(method) && !node.field('arguments')) {
    return lowerEach(cx, node, receiver, block, method);
  }
  const args = argumentsOf(cx, node);
  if (!written && (method === 'raise' || method === 'fail')) {
    return ir.jump(
      node,
      'throw',
      ir.unknown(
        node,
        args.map(({ value }) => value),
      ),
    );
  }
  if (!IN_PLACE.test(method)) return ir.call(node, ir.field(node, receiver, method), args);
  return storeBack(cx, written, ir.call(node, ir.field(node, receiver, method.replace('!', '')), args));
}

export const CALLS: Lowerings = {
  call: lowerCall,
  super: lowerSuper,
  yield: (cx, node) => ir.call(node, ir.field(node, ir.name(implied(node), BLOCK), 'call'), argumentsOf(cx, node)),
};
