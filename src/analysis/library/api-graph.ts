import type { ApiModel, Models } from './model.ts';

/** One name in the tree of modelled libraries. */
export interface Api {
  readonly name: string;
  readonly member: string;
  readonly members: Map<string, Api>;
  model: ApiModel | undefined;
  like: Api | undefined;
}

export interface ApiGraph {
  find(name: string): Api | undefined;
  /** The members of values whose type is unknown. */
  readonly any: Api;
}

function expand(key: string): string[] {
  const group = /\{([^{}]*)\}/.exec(key);
  if (!group) return [key];
  const before = key.slice(0, group.index);
  const after = key.slice(group.index + group[0].length);
  return (group[1] ?? '').split(',').flatMap((option) => expand(before + option + after));
}

function combine(old: ApiModel | undefined, added: ApiModel): ApiModel {
  if (!old) return added;
  const model = { ...old, ...added };
  if (old.sinks && added.sinks) model.sinks = [...old.sinks, ...added.sinks];
  const { evaluate: first } = old;
  const { evaluate: second } = added;
  if (first && second) model.evaluate = (call) => second(call) ?? first(call);
  return model;
}

export function memberOf(api: Api | undefined, member: string): Api | undefined {
  for (let type = api; type; type = type.like) {
    const found = type.members.get(member);
    if (found) return found;
  }
  return undefined;
}

/** Whether an API is the named one or takes after it. */
export function isLike(api: Api | undefined, name: string): boolean {
  return api !== undefined && (api.name === name || isLike(api.like, name));
}

export function buildApiGraph(tables: readonly Models[]): ApiGraph {
  const byName = new Map<string, Api>();
  const define = (name: string): Api => {
    let api = byName.get(name);
    if (api) return api;
    const dot = name.lastIndexOf('.');
    api = { name, member: name.slice(dot + 1), members: new Map(), model: undefined, like: undefined };
    byName.set(name, api);
    if (dot > 0) define(name.slice(0, dot)).members.set(api.member, api);
    return api;
  };
  const find = (name: string): Api | undefined => {
    const dot = name.lastIndexOf('.');
    return byName.get(name) ?? (dot > 0 ? memberOf(find(name.slice(0, dot)), name.slice(dot + 1)) : undefined);
  };

  for (const [key, model] of tables.flatMap((table) => Object.entries(table))) {
    for (const api of expand(key).map(define)) api.model = combine(api.model, model);
  }
  const inherited = new Set<Api>();
  const inherit = (api: Api) => {
    if (!api.model?.like || inherited.has(api)) return;
    inherited.add(api);
    const like = find(api.model.like);
    if (!like) throw new Error(`${api.name} is like ${api.model.like}, which has no model`);
    inherit(like);
    api.like = like;
    api.model = { ...like.model, ...api.model };
  };
  for (const api of byName.values()) inherit(api);
  return { find, any: define('*') };
}
