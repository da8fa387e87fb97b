import { SECRET_BINDINGS } from '../../analysis/library/settings/index.ts';
import type { Semantics } from '../../analysis/semantics.ts';
import { link } from './link.ts';
import { arrays } from './models/arrays.ts';
import { checks } from './models/checks.ts';
import { codeigniter } from './models/codeigniter.ts';
import { constants } from './models/constants.ts';
import { databases } from './models/databases.ts';
import { doctrine } from './models/doctrine.ts';
import { eloquent } from './models/eloquent.ts';
import { escapers } from './models/escapers.ts';
import { files } from './models/files.ts';
import { filters } from './models/filters.ts';
import { interpreters } from './models/interpreters.ts';
import { LARAVEL_SETTINGS, laravel } from './models/laravel.ts';
import { laravelAction, laravelRoutes } from './models/laravel-routes.ts';
import { network, TLS_SWITCH } from './models/network.ts';
import { output } from './models/output.ts';
import { patterns } from './models/patterns.ts';
import { request } from './models/request.ts';
import { script } from './models/scripts.ts';
import { settings } from './models/settings.ts';
import { smallFrameworks } from './models/small-frameworks.ts';
import { CSRF_SWITCH, symfony, symfonyAction } from './models/symfony.ts';
import { text } from './models/text.ts';
import { thinkphp } from './models/thinkphp.ts';
import { WORDPRESS_DEBUG, wordpress } from './models/wordpress.ts';
import { yii, yiiAction } from './models/yii.ts';
import { callables } from './runtime/callables.ts';
import { includes } from './runtime/includes.ts';
import { operators } from './runtime/operators.ts';
import { variables } from './runtime/variables.ts';

const runtime = [variables, operators, callables, includes, constants];
const builtins = [
  text,
  patterns,
  escapers,
  checks,
  filters,
  arrays,
  request,
  output,
  files,
  interpreters,
  network,
  settings,
  databases,
];
const frameworks = [
  symfony,
  doctrine,
  laravel,
  laravelRoutes,
  eloquent,
  wordpress,
  codeigniter,
  yii,
  thinkphp,
  smallFrameworks,
];

export const semantics: Semantics = {
  link,
  models: [...runtime, ...builtins, ...frameworks],
  entries: [script, symfonyAction, laravelAction, yiiAction],
  bindings: [...SECRET_BINDINGS, TLS_SWITCH, CSRF_SWITCH, WORDPRESS_DEBUG, ...LARAVEL_SETTINGS],
  constructorName: '__construct',
  enforcesTypes: true,
  explicitConstruction: true,
};
