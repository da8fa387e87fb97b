import type { Syntax } from '../../../analysis/syntax.ts';
import { wordsOf } from '../../../analysis/library/settings/surroundings.ts';
import type { Draft } from '../../../edits/draft.ts';
import type { CallFixer } from '../../../edits/emitter.ts';
import { refuse } from '../../../edits/refused.ts';
import { argumentsOf, calleeOf, declarationOf, methodOf, withDescendants } from './calls.ts';
import { importedAs, usePackage } from './imports.ts';
import { isDeclaring, packageMates, useHelper } from './names.ts';
import { givenValue } from './settings.ts';
import { initialValue } from './types.ts';

export const strongerHash: CallFixer = ({ draft, node }) => {
  const callee = node.field('function');
  if (!callee || !/^(?:New|Sum)$/.test(methodOf(node))) return undefined;
  if (/\[(?:16|20|\w+\.Size)\]byte/.test(declarationOf(node).text)) {
    refuse('hash-size-fixed', 'The code depends on the length of the hash. Change it to SHA-256 by hand.');
  }
  draft.replace(callee, `${usePackage(draft, 'crypto/sha256', node)}.${methodOf(node) === 'New' ? 'New' : 'Sum256'}`);
  return {
    summary: 'Hash with SHA-256',
    risk: 'Hashes that are stored, or that another system computes, will no longer match, and the new ones are longer.',
  };
};

export const longerKey: CallFixer = (site) => {
  const bits = givenValue(site);
  if (bits?.type !== 'int_literal') return undefined;
  site.draft.replace(bits, '2048');
  return {
    summary: 'Make a key of 2048 bits',
    risk: 'Keys and signatures get longer, which a column or a peer may not allow for.',
  };
};

function useSecureSource(draft: Draft): string {
  const [random, binary] = [usePackage(draft, 'crypto/rand'), usePackage(draft, 'encoding/binary')];
  return useHelper(draft, 'secureSource', (own) =>
    [
      `// ${own} has math/rand draw from crypto/rand.`,
      `type ${own} struct{}`,
      '',
      `func (${own}) Uint64() uint64 {`,
      '\tvar bytes [8]byte',
      `\tif _, err := ${random}.Read(bytes[:]); err != nil {`,
      '\t\tpanic(err)',
      '\t}',
      `\treturn ${binary}.BigEndian.Uint64(bytes[:])`,
      '}',
      '',
      `func (s ${own}) Int63() int64 { return int64(s.Uint64() >> 1) }`,
      '',
      `func (${own}) Seed(int64) {}`,
    ].join('\n'),
  );
}

function seededOnPurpose(): never {
  return refuse(
    'random-seeded',
    'The generator is not seeded from the clock, so its numbers may be meant to repeat. Use crypto/rand by hand.',
  );
}

/** The source that a generator is made with, if the file makes it in one place. */
function sourceOf(draft: Draft, generator: Syntax): Syntax | undefined {
  if (generator.type === 'call_expression') return argumentsOf(generator)[0];
  const named = (scope: Syntax) => scope.findAll((node) => node.text === generator.text && isDeclaring(node));
  const local = named(declarationOf(generator));
  const [name, other] = local.length > 0 ? local : named(draft.file.root);
  const made = name && !other ? initialValue(name) : undefined;
  return methodOf(made) === 'New' ? argumentsOf(made)[0] : undefined;
}

/** Keeps the call, and so the range and the alphabet, and changes where its bits come from. */
export const secureRandomness: CallFixer = ({ draft, node, sink }) => {
  const { file } = draft;
  const generator = node.field('function')?.field('operand');
  const library = importedAs(file, 'math/rand');
  if (!generator || !library || !sink.api.startsWith('math/rand') || methodOf(node) === 'N') return undefined;
  const isFromClock = (seed: Syntax) => /\bNow\(\)/.test(seed.text);
  if (generator.text === library) {
    if (!file.root.findAll((each) => calleeOf(each) === `${library}.Seed`).every(isFromClock)) seededOnPurpose();
    const isRead = methodOf(node) === 'Read';
    draft.replace(
      generator,
      isRead ? usePackage(draft, 'crypto/rand', node) : `${library}.New(${useSecureSource(draft)}{})`,
    );
  } else {
    const source = sourceOf(draft, generator);
    if (!source) return undefined;
    if (!isFromClock(source)) seededOnPurpose();
    draft.replace(source, `${useSecureSource(draft)}{}`);
  }
  return { summary: 'Draw the value from crypto/rand' };
};

/** A constant cannot be read from the environment, so it becomes a variable, unless other constants may need it. */
function makeVariable(draft: Draft, declaration: Syntax, name: string): void {
  const { file } = draft;
  const inConstant = new RegExp(`\\bconst\\b(?:\\s*\\([^)]*|[^\\n]*)\\b${name}\\b`, 'g');
  const mentions = [file.text, ...packageMates(file)].flatMap((text) => text.match(inConstant) ?? []);
  const keyword = declaration.child('const');
  if (!keyword || declaration.children.length > 1 || mentions.length > 1) {
    refuse('secret-in-constant', 'The secret is one of several constants. Move it to a variable and run again.');
  }
  draft.replace(keyword, 'var');
}

export const secretFromEnvironment: CallFixer = (site) => {
  const { draft, sink, finding } = site;
  if (finding.inTestCode)
    refuse('secret-in-test', 'A test needs its values to run anywhere. Make sure that this one is not real.');
  const given = givenValue(site);
  const [secret, other] = given ? withDescendants(given, ({ type }) => type.endsWith('string_literal')) : [];
  if (!secret || other) return undefined;
  const holder = secret.enclosing(
    new Set(['const_spec', 'var_spec', 'keyed_element', 'assignment_statement', 'short_var_declaration']),
  );
  const fallback = /sql|gorm|pgx|xorm/.test(sink.api)
    ? 'DATABASE_URL'
    : sink.weakness === 'hardcoded-key'
      ? 'SECRET_KEY'
      : 'PASSWORD';
  const name = sink.api.endsWith('=') ? sink.api.slice(0, -1) : undefined;
  const variable = name ? wordsOf(name).toUpperCase().replaceAll(' ', '_') : fallback;
  if (holder?.type === 'const_spec' && holder.parent) makeVariable(draft, holder.parent, name ?? '');
  // An empty key or password would let anyone in, so a missing one stops the program.
  const os = usePackage(draft, 'os');
  const required = useHelper(draft, 'requiredEnv', (own) =>
    [
      `// ${own} gives a variable of the environment that the program cannot run without.`,
      `func ${own}(name string) string {`,
      `\tvalue := ${os}.Getenv(name)`,
      '\tif value == "" {',
      '\t\tpanic(name + " is not set")',
      '\t}',
      '\treturn value',
      '}',
    ].join('\n'),
  );
  draft.replace(secret, `${required}("${variable}")`);
  return {
    summary: `Read the secret from ${variable}`,
    risk: `The program stops unless ${variable} is set. The old value is in the history, so replace it with a new one.`,
  };
};
