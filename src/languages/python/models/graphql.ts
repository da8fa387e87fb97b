import type * as Ir from '../../../analysis/ir.ts';
import { walk } from '../../../analysis/ir-walk.ts';
import type { EntryRule, FunctionView, Models, ParameterModel } from '../../../analysis/library/model.ts';
import { SCALAR } from '../../../analysis/solver/values.ts';
import { isNarrowField } from './forms.ts';
import { inherits } from './routes.ts';

const INFO: ParameterModel = { type: 'graphql.GraphQLResolveInfo' };

/** The arguments that a Graphene class declares with a type such as `Int`. */
function narrowArguments(type: Ir.Node | undefined): Set<string> {
  const names = new Set<string>();
  if (!type) return names;
  walk(type, (node) => {
    const declared = node.op === 'class' ? node.members : node.op === 'call' ? node.args : [];
    for (const { name, value } of declared) if (name && isNarrowField(value)) names.add(name);
  });
  return names;
}

/** In Graphene and Ariadne, a field's arguments follow the parameter called `info`. */
function afterInfo(view: FunctionView): (ParameterModel | undefined)[] | undefined {
  const { parameters } = view.node;
  const info = parameters.findIndex(({ name }) => /^_?info$/.test(name));
  if (info < 0 && !view.annotations.some(({ api }) => api?.startsWith('ariadne.'))) return undefined;
  const narrow = narrowArguments(view.owner()?.value.code?.node);
  return parameters.map(({ name, rest }, index) => {
    if (index === info) return INFO;
    if (index < info || rest === 'list' || name.startsWith('_')) return undefined;
    return narrow.has(name) ? { value: SCALAR } : { source: rest ? 'form' : 'text', converted: true };
  });
}

export const graphqlResolver: EntryRule = (view) => {
  const { run, node, annotations } = view;
  if (annotations.some(({ api }) => api?.startsWith('strawberry.'))) {
    const fromClient = ({ name }: Ir.Parameter) => !/^(?:info|root|parent|self)$/.test(name);
    return {
      parameters: node.parameters.map((each) => (fromClient(each) ? { source: 'text', converted: true } : INFO)),
    };
  }
  const isResolver =
    annotations.some(({ api }) => api?.startsWith('ariadne.')) ||
    (/^(?:resolve_\w+|mutate(?:_and_get_payload)?)$/.test(node.name) &&
      (run.libraries.has('ariadne') ||
        run.libraries.has('graphene') ||
        inherits(run, view.owner()?.value, 'graphene.ObjectType')));
  const parameters = isResolver ? afterInfo(view) : undefined;
  return parameters && { parameters };
};

export const graphql: Models = {
  'graphene.ObjectType': {},
  '{graphene.Mutation,graphene.relay.ClientIDMutation,graphene_django.DjangoObjectType}': {
    like: 'graphene.ObjectType',
  },
  'strawberry.{field,mutation,subscription}': {},
  'ariadne.{QueryType,MutationType,ObjectType}.field': {},
  'graphql.GraphQLResolveInfo.context': { type: 'django.http.HttpRequest' },
  'graphql.GraphQLResolveInfo.variable_values': { source: 'form' },
};
