import { posix } from 'node:path';
import type { LibraryCall, Models } from '../../../analysis/library/model.ts';
import { objectOf, receiverOf, remembered } from '../../../analysis/library/operands.ts';
import { isExpression, lastName } from '../../../analysis/library/settings/surroundings.ts';
import { genericInstance } from '../../../analysis/solver/classes.ts';
import { readMember } from '../../../analysis/solver/members.ts';
import { resolveTarget } from '../../../analysis/solver/modules.ts';
import { constantOf, hasRole, stringIn, UNKNOWN, type Value } from '../../../analysis/solver/values.ts';

const CONTEXT = 'egg.Context';
const SERVICES = 'egg.IService';
const MAX_FOLDERS = 2;

/** `service.shop.orderItem` is the class in `app/service/shop/orderItem.js`, or in `order_item.js`. */
function service(call: LibraryCall): Value {
  const { run, at } = call;
  const folder = stringIn(remembered(receiverOf(call), 'folder')) ?? '';
  const name = posix.join(folder, isExpression(at) ? lastName(at) : '');
  const from = run.scope.path.replace(/(?<=^|\/)app\/(?!.*\/app\/).*/, 'app/index.js');
  const target = [name, name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)]
    .map((each) => run.linker.module(`./service/${each}`, from))
    .find(({ path }) => path !== undefined);
  if (!target)
    return name.split('/').length > MAX_FOLDERS ? UNKNOWN : objectOf(call, SERVICES, { folder: constantOf(name) });
  const exported = resolveTarget(run, target, at);
  const type = hasRole(exported, 'module') ? readMember(run, exported, 'default', at) : exported;
  return hasRole(type, 'class') ? genericInstance(run, type) : type;
}

/** Egg is Koa with classes, which it finds by their files' names. */
export const egg: Models = {
  'egg.{Controller,Service}.ctx': { type: CONTEXT },
  [`{egg.{Controller,Service},${CONTEXT}}.app`]: { type: 'egg.Application' },
  [`{egg.{Controller,Service},${CONTEXT}}.service`]: { type: SERVICES },
  [`${SERVICES}.*`]: { getter: true, evaluate: service },
  [CONTEXT]: { like: 'koa.Context' },
  [`${CONTEXT}.queries`]: { source: 'form' },
  [`{${CONTEXT},egg.Application}.curl`]: { sinks: [{ weakness: 'ssrf', at: [0] }] },
  [`${CONTEXT}.renderString`]: { sinks: [{ weakness: 'template-injection', at: [0] }] },
  'egg.Application.mysql.query': { like: 'mysql.Connection.query' },
  'egg.Application.mysql.escape': { like: 'mysql.Connection.escape' },
};
