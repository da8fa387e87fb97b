import { SECRET_BINDINGS } from '../../analysis/library/settings/index.ts';
import type { Semantics } from '../../analysis/semantics.ts';
import { link } from './link.ts';
import { arrays } from './models/arrays.ts';
import { checks } from './models/checks.ts';
import { constants } from './models/constants.ts';
import { databases } from './models/databases.ts';
import { escapers } from './models/escapers.ts';
import { files } from './models/files.ts';
import { filters } from './models/filters.ts';
import { interpreters } from './models/interpreters.ts';
import { network, TLS_SWITCH } from './models/network.ts';
import { output } from './models/output.ts';
import { patterns } from './models/patterns.ts';
import { request } from './models/request.ts';
import { script } from './models/scripts.ts';
import { settings } from './models/settings.ts';
import { text } from './models/text.ts';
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

export const semantics: Semantics = {
  link,
  models: [...runtime, ...builtins],
  entries: [script],
  bindings: [...SECRET_BINDINGS, TLS_SWITCH],
  constructorName: '__construct',
  enforcesTypes: true,
  explicitConstruction: true,
};
