import type * as Ir from '../../../analysis/ir.ts';
import { walk } from '../../../analysis/ir-walk.ts';
import type { RouteModel } from '../../../analysis/library/model.ts';
import type { Run } from '../../../analysis/solver/run.ts';
import { BLOCK } from '../lowering.ts';
import { calledName, perRun } from '../runtime/project.ts';

/** Where in `routes.rb` a declaration stands. */
interface Place {
  /** The path of what is declared here, and of what is declared `on: :member` or `on: :collection`. */
  path: string;
  member?: string;
  collection?: string;
  modules: string[];
  controller?: string;
  behindLogin?: boolean;
}

interface Table {
  run: Run;
  routes: Map<string, RouteModel[]>;
  /** The files that have been read, since one can `draw` another. */
  read: Set<Ir.Node>;
}

const VERB = /^(?:get|post|put|patch|delete|match|root)$/;
const ACTIONS: readonly [action: string, method: string, on: 'member' | 'collection', suffix: string][] = [
  ['index', 'GET', 'collection', ''],
  ['create', 'POST', 'collection', ''],
  ['new', 'GET', 'collection', 'new'],
  ['edit', 'GET', 'member', 'edit'],
  ['show', 'GET', 'member', ''],
  ['update', 'PATCH', 'member', ''],
  ['update', 'PUT', 'member', ''],
  ['destroy', 'DELETE', 'member', ''],
];

function textsIn(node: Ir.Node | undefined): string[] {
  if (node?.op === 'collection') return node.entries.flatMap(({ value }) => textsIn(value));
  return node?.op === 'constant' && typeof node.value === 'string' ? [node.value] : [];
}

const optionNode = (call: Ir.Call, option: string) => call.args.find(({ name }) => name === option)?.value;
const option = (call: Ir.Call, name: string) => textsIn(optionNode(call, name)).at(0);
const namesIn = (call: Ir.Call) => call.args.flatMap(({ name, value }) => (name === undefined ? textsIn(value) : []));
const below = (...parts: (string | undefined)[]) =>
  `/${parts
    .flatMap((part) => part?.split('/') ?? [])
    .filter(Boolean)
    .join('/')}`;

/** The same for `Admin::UserGroupsController` and `admin/user_groups`. */
export function actionKey(controller: string, action: string): string {
  return `${controller
    .replace(/Controller$/, '')
    .replaceAll('::', '/')
    .replaceAll('_', '')
    .toLowerCase()}#${action}`;
}

function add(
  { routes }: Table,
  place: Place,
  controller: string,
  action: string,
  method: string,
  pattern: string,
): void {
  const key = actionKey(
    controller.startsWith('/') ? controller.slice(1) : [...place.modules, controller].join('/'),
    action,
  );
  routes.set(key, [...(routes.get(key) ?? []), { method, pattern, behindLogin: place.behindLogin }]);
}

function readVerb(table: Table, call: Ir.Call, verb: string, place: Place): void {
  // In `get "about" => "pages#about"`, the path is the name of an argument.
  const arrow = call.args.find(
    ({ name, value }) => name !== undefined && name !== 'to' && textsIn(value)[0]?.includes('#'),
  );
  const [first] = namesIn(call);
  const written = verb === 'root' ? '' : (arrow?.name ?? first);
  if (written === undefined) return;
  const target = option(call, 'to') ?? textsIn(arrow?.value)[0] ?? (verb === 'root' ? first : undefined);
  const implied = place.controller ? [place.controller, written] : written.replace(/^\//, '').split(/\/(?=[^/]*$)/);
  const [controller, action] = target?.includes('#')
    ? target.split('#')
    : [option(call, 'controller') ?? implied[0], option(call, 'action') ?? target ?? implied[1]];
  const on = option(call, 'on');
  const pattern = below(
    (on === 'member' || on === 'collection' ? place[on] : undefined) ?? place.path,
    option(call, 'path') ?? written,
  );
  const via = textsIn(optionNode(call, 'via')).map((each) => (each === 'all' ? 'ANY' : each));
  const methods = verb === 'match' ? (via.length > 0 ? via : ['ANY']) : [verb === 'root' ? 'GET' : verb];
  if (controller && action)
    for (const method of methods) add(table, place, controller, action.replace(/^\//, ''), method, pattern);
}

function readResource(table: Table, call: Ir.Call, name: string, isSingle: boolean, outer: Place): void {
  const plural = name.endsWith('s') ? name : `${name.replace(/(?<![aeiou])y$/, 'ie')}s`;
  const controller = option(call, 'controller') ?? (isSingle ? plural : name);
  const collection = below(outer.path, option(call, 'path') ?? name);
  const parameter = option(call, 'param') ?? 'id';
  const singular = name.replace(/ies$/, 'y').replace(/(?<=ss|x|ch|sh)es$|s$/, '');
  const place = {
    ...outer,
    controller,
    collection,
    member: isSingle ? collection : `${collection}/:${parameter}`,
    path: isSingle ? collection : `${collection}/:${singular}_${parameter}`,
    modules: [...outer.modules, ...textsIn(optionNode(call, 'module'))],
  };
  const [only, except] = [optionNode(call, 'only'), textsIn(optionNode(call, 'except'))];
  for (const [action, method, on, suffix] of ACTIONS) {
    const isWanted = (!only || textsIn(only).includes(action)) && !except.includes(action);
    if (isWanted && !(isSingle && action === 'index'))
      add(table, place, controller, action, method, below(place[on], suffix));
  }
  read(table, optionNode(call, BLOCK), place);
}

function placeInside(call: Ir.Call, name: string, place: Place): Place {
  const [first] = namesIn(call);
  if (name === 'member' || name === 'collection') return { ...place, path: place[name] ?? place.path };
  if (name === 'controller') return { ...place, controller: first };
  if (/^authenticated?$/.test(name)) return { ...place, behindLogin: true };
  if (name !== 'namespace' && name !== 'scope') return place;
  const module = option(call, 'module') ?? (name === 'namespace' ? first : undefined);
  return {
    ...place,
    path: below(place.path, option(call, 'path') ?? first),
    modules: module ? [...place.modules, module] : place.modules,
    controller: option(call, 'controller') ?? (name === 'scope' ? place.controller : undefined),
  };
}

function readCall(table: Table, call: Ir.Call, place: Place): void {
  const name = calledName(call) ?? '';
  if (VERB.test(name)) return readVerb(table, call, name, place);
  if (name === 'resources' || name === 'resource') {
    for (const each of namesIn(call)) readResource(table, call, each, name === 'resource', place);
    return;
  }
  for (const file of name === 'draw' ? namesIn(call) : []) {
    const module = [...table.run.program.modules].find(([path]) => path.endsWith(`routes/${file}.rb`))?.[1];
    if (module && !table.read.has(module.body))
      read({ ...table, read: new Set([...table.read, module.body]) }, module.body, place);
  }
  read(table, optionNode(call, BLOCK), placeInside(call, name, place));
}

/** Reads the outermost calls in some code. */
function read(table: Table, root: Ir.Node | undefined, place: Place): void {
  if (!root) return;
  walk(root, (node, ancestors) => {
    if (node.op === 'call' && !ancestors.some(({ op }) => op === 'call')) readCall(table, node, place);
  });
}

/** The routes of each action, by `actionKey`. */
export const railsRoutes = perRun((run) => {
  const table: Table = { run, routes: new Map(), read: new Set() };
  for (const [path, { body }] of run.program.modules) {
    if (/(?:^|\/)config\/routes\.rb$/.test(path)) read(table, body, { path: '', modules: [] });
  }
  return table.routes;
});
