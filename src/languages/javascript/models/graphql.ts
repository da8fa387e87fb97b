import type { EntryRule, LibraryCall, Models } from '../../../analysis/library/model.ts';
import { optionOf } from '../../../analysis/library/operands.ts';
import { itemsOf } from '../../../analysis/solver/containers.ts';
import { registerHandler } from '../../../analysis/solver/handlers.ts';
import { hasRole } from '../../../analysis/solver/values.ts';

const SERVERS = [
  '@apollo/server',
  'apollo-server',
  'apollo-server-express',
  'graphql',
  'graphql-yoga',
  '@graphql-tools/schema',
  'mercurius',
];

/** A resolver, going by its parameters: the parent, and then the field's arguments. */
export const resolver: EntryRule = ({ run, path, node }) => {
  const [first = '', second = ''] = node.parameters.map(({ name }) => name);
  if (!/^(?:_+|_?(?:parent|root|obj|source))$/.test(first) || !/^(?:args|%1)$/.test(second)) return undefined;
  const inSchema = /graphql|resolver|schema/i.test(path) || SERVERS.some((name) => run.libraries.has(name));
  return inSchema ? { parameters: [undefined, { source: 'form' }], guessed: true } : undefined;
};

/** The functions of a root value have no parent, so the arguments come first. */
function servesRoot(call: LibraryCall): undefined {
  const root = optionOf(call, 'rootValue');
  for (const field of hasRole(root, 'map') ? itemsOf(root) : [])
    registerHandler(call.run, field, { parameters: [{ source: 'form' }] });
}

export const graphql: Models = {
  [`{${SERVERS.join()}}`]: {},
  '{express-graphql{,.graphqlHTTP},koa-graphql.graphqlHTTP,graphql-http/lib/use/{express,http}.createHandler}': {
    evaluate: servesRoot,
  },
};
