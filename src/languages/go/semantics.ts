import { SECRET_BINDINGS } from '../../analysis/library/settings/index.ts';
import type { Semantics } from '../../analysis/semantics.ts';
import { link } from './link.ts';
import { clients } from './models/clients.ts';
import { crypto, TLS_SWITCHES } from './models/crypto.ts';
import { databases } from './models/databases.ts';
import { echo } from './models/echo.ts';
import { encodings } from './models/encodings.ts';
import { fiber } from './models/fiber.ts';
import { files } from './models/files.ts';
import { gin } from './models/gin.ts';
import { http } from './models/http.ts';
import { interpreters } from './models/interpreters.ts';
import { language } from './models/language.ts';
import { logs } from './models/logs.ts';
import { likelyHandler } from './models/media-types.ts';
import { middleware } from './models/middleware.ts';
import { mongo, WHERE_SCRIPT } from './models/mongo.ts';
import { methodOfNamedType } from './models/named-types.ts';
import { orms } from './models/orms.ts';
import { routers } from './models/routers.ts';
import { remoteProcedure, services } from './models/services.ts';
import { revelAction, smallFrameworks } from './models/small-frameworks.ts';
import { streams } from './models/streams.ts';
import { templates } from './models/templates.ts';
import { text } from './models/text.ts';
import { urls } from './models/urls.ts';

const STANDARD = [language, text, streams, encodings, urls, files, templates, logs, crypto, interpreters];
const WEB = [http, clients, routers, gin, echo, fiber, services, smallFrameworks, middleware];

export const semantics: Semantics = {
  link,
  models: [...STANDARD, ...WEB, databases, orms, mongo],
  entries: [remoteProcedure, revelAction, likelyHandler],
  bindings: [...SECRET_BINDINGS, TLS_SWITCHES, WHERE_SCRIPT],
  extensionMethod: methodOfNamedType,
  // No method can have this name: Go has no constructors.
  constructorName: '%new',
  enforcesTypes: true,
  explicitConstruction: true,
};
