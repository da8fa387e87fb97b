import { SECRET_BINDINGS } from '../../analysis/library/settings/index.ts';
import type { Semantics } from '../../analysis/semantics.ts';
import { link } from './link.ts';
import { builtins } from './models/builtins.ts';
import { crypto } from './models/crypto.ts';
import { databases } from './models/databases.ts';
import { django, djangoView } from './models/django.ts';
import { fastapi, fastapiRoute } from './models/fastapi.ts';
import { files } from './models/files.ts';
import { flask, flaskView } from './models/flask.ts';
import { processes } from './models/processes.ts';
import { text } from './models/text.ts';

export const semantics: Semantics = {
  link,
  models: [builtins, text, files, processes, databases, crypto, flask, django, fastapi],
  entries: [flaskView, fastapiRoute, djangoView],
  bindings: SECRET_BINDINGS,
  constructorName: '__init__',
  explicitReceiver: true,
};
