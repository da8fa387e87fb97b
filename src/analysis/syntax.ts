import type { Span } from '../model/span.ts';

/** A node of a grammar's own tree. Comments, brackets, quotes and separators are left out. */
export class Syntax implements Span {
  readonly type: string;
  /** The name of the field that holds this node in its parent. */
  readonly role: string | undefined;
  readonly named: boolean;
  readonly start: number;
  readonly end: number;
  readonly parent: Syntax | undefined;
  readonly source: string;
  /** Named nodes, keywords and operators. */
  all: readonly Syntax[] = NONE;

  constructor(kind: SyntaxKind, role: string | undefined, span: Span, parent: Syntax | undefined, source: string) {
    this.type = kind.type;
    this.named = kind.named;
    this.role = role;
    this.start = span.start;
    this.end = span.end;
    this.parent = parent;
    this.source = source;
  }

  get text(): string {
    return this.source.slice(this.start, this.end);
  }

  /** The named children. */
  get children(): Syntax[] {
    return this.all.filter((child) => child.named);
  }

  get first(): Syntax | undefined {
    return this.all.find((child) => child.named);
  }

  field(role: string): Syntax | undefined {
    for (const child of this.all) if (child.role === role) return child;
    return undefined;
  }

  fields(role: string): Syntax[] {
    return this.all.filter((child) => child.role === role);
  }

  /** The first child of a type, keywords included. */
  child(type: string): Syntax | undefined {
    for (const child of this.all) if (child.type === type) return child;
    return undefined;
  }

  /** The nearest ancestor of one of the types. */
  enclosing(types: ReadonlySet<string>): Syntax | undefined {
    let node = this.parent;
    while (node && !types.has(node.type)) node = node.parent;
    return node;
  }

  /** The innermost node that covers a span. */
  covering(span: Span): Syntax {
    const inner = this.all.find((child) => child.start <= span.start && span.end <= child.end);
    return inner ? inner.covering(span) : this;
  }

  /** The nodes below this one that pass the test, in source order. */
  findAll(test: (node: Syntax) => boolean, enter: (node: Syntax) => boolean = () => true): Syntax[] {
    const found: Syntax[] = [];
    const stack = this.all.toReversed();
    for (let node = stack.pop(); node; node = stack.pop()) {
      if (test(node)) found.push(node);
      if (enter(node)) for (const child of node.all.toReversed()) stack.push(child);
    }
    return found;
  }
}

const NONE: readonly Syntax[] = [];

export interface SyntaxKind {
  type: string;
  named: boolean;
}

export interface SyntaxTree {
  root: Syntax;
  comments: Span[];
  errors: Span[];
  /** Some of it nests too deeply, and stands there as an `ERROR` node without children. */
  isCut?: true;
}
