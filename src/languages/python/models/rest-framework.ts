import type * as Ir from '../../../analysis/ir.ts';
import type { EntryRule, LibraryCall, Models } from '../../../analysis/library/model.ts';
import { receiverOf, stringAt, valueAt } from '../../../analysis/library/operands.ts';
import { hasRole, SCALAR, type Value } from '../../../analysis/solver/values.ts';
import { REQUEST } from './django.ts';
import { asPathPattern, decoratorName, isMethodOf, registerView } from './routes.ts';
import { DATA_RESPONSE } from './web.ts';

const ON_LIST = { list: 'GET', create: 'POST' };
const ON_ITEM = { retrieve: 'GET', update: 'PUT', partial_update: 'PATCH', destroy: 'DELETE' };

/** The route that `@action(detail=…, methods=[…], url_path=…)` adds for a member. */
function actionOf({ name, value }: Ir.Member) {
  const decorator = value?.op === 'closure' && value.annotations?.find((each) => decoratorName(each) === 'action');
  if (!decorator || decorator.op !== 'call') return [];
  const option = (key: string) => decorator.args.find((argument) => argument.name === key)?.value;
  const literal = (node: Ir.Node | undefined) => (node?.op === 'constant' ? node.value : undefined);
  const listed = option('methods');
  const methods = listed?.op === 'collection' ? listed.entries.map((entry) => String(literal(entry.value))) : ['GET'];
  const path = `${literal(option('detail')) ? '<pk>/' : ''}${asPathPattern(String(literal(option('url_path')) ?? name))}/`;
  return methods.map((method) => ({ path, members: { [name]: method } }));
}

function registerViewSet(call: LibraryCall): Value {
  const viewSet = valueAt(call, 1, 'viewset');
  const type = hasRole(viewSet, 'class') ? viewSet.code?.node : undefined;
  if (type?.op !== 'class') return SCALAR;
  const prefix = asPathPattern(stringAt(call, 0, 'prefix') ?? '');
  const groups = [
    { path: '', members: ON_LIST },
    { path: '<pk>/', members: ON_ITEM },
    ...type.members.flatMap(actionOf),
  ];
  for (const { path, members } of groups) {
    const patterns = [prefix === '' ? path : `${prefix}/${path}`];
    registerView(call.run, viewSet, { router: receiverOf(call), patterns, leading: [REQUEST] }, members);
  }
  return SCALAR;
}

/** A serializer is handed what it has validated. */
export const serializerHook: EntryRule = (view) =>
  isMethodOf(view, 'rest_framework.serializers.Serializer', ['create', 'update', 'validate'])
    ? { parameters: view.node.parameters.map(({ name }) => (name === 'instance' ? undefined : { source: 'text' })) }
    : undefined;

export const restFramework: Models = {
  'rest_framework.views.APIView': { like: 'django.views.View' },
  'rest_framework.generics.{Generic,List,Create,Retrieve,Update,Destroy,ListCreate,RetrieveUpdate,RetrieveDestroy,RetrieveUpdateDestroy}APIView':
    { like: 'django.views.View' },
  'rest_framework.viewsets.{ViewSet,GenericViewSet,ModelViewSet,ReadOnlyModelViewSet}': { like: 'django.views.View' },
  'rest_framework.request.Request': { like: 'django.http.HttpRequest' },
  'rest_framework.response.Response': { ...DATA_RESPONSE, returns: 'django.http.HttpResponse' },
  'rest_framework.routers.{SimpleRouter,DefaultRouter}.register': { evaluate: registerViewSet },
  'rest_framework.routers.{SimpleRouter,DefaultRouter}.urls': { getter: true, evaluate: receiverOf },
};
