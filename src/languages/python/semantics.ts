import type { Semantics } from '../../analysis/semantics.ts';
import { link } from './link.ts';
import { builtins } from './models/builtins.ts';
import { databases } from './models/databases.ts';
import { django, djangoView } from './models/django.ts';
import { fastapi, fastapiRoute } from './models/fastapi.ts';
import { files } from './models/files.ts';
import { flask, flaskView } from './models/flask.ts';
import { processes } from './models/processes.ts';
import { text } from './models/text.ts';

export const semantics: Semantics = {
  link,
  models: [builtins, text, files, processes, databases, flask, django, fastapi],
  entries: [flaskView, fastapiRoute, djangoView],
  constructorName: '__init__',
  explicitReceiver: true,
};
