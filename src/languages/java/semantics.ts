import { mainFunction } from '../../analysis/library/local-input.ts';
import { SECRET_BINDINGS } from '../../analysis/library/settings/index.ts';
import type { Semantics } from '../../analysis/semantics.ts';
import { link } from './link.ts';
import { CONSTRUCTOR } from './lower-methods.ts';
import { throughOverrides } from './models/annotations.ts';
import { collections } from './models/collections.ts';
import { cookies } from './models/cookies.ts';
import { crypto } from './models/crypto.ts';
import { databases } from './models/databases.ts';
import { encoders } from './models/encoders.ts';
import { files } from './models/files.ts';
import { interpreters } from './models/interpreters.ts';
import { jaxRs, jaxRsResource } from './models/jax-rs.ts';
import { logging } from './models/logging.ts';
import { socketListener } from './models/messages.ts';
import { mybatis } from './models/mybatis.ts';
import { network } from './models/network.ts';
import { platform } from './models/platform.ts';
import { processes } from './models/processes.ts';
import { properties } from './models/properties.ts';
import { keyResolver, security } from './models/security.ts';
import { serialisation } from './models/serialisation.ts';
import { servletMethod, servlets } from './models/servlets.ts';
import { namedParameters, smallFrameworks } from './models/small-frameworks.ts';
import { smallServers } from './models/small-servers.ts';
import { spring } from './models/spring.ts';
import { springHandler } from './models/spring-handlers.ts';
import { strutsAction } from './models/struts.ts';
import { text } from './models/text.ts';
import { tls } from './models/tls.ts';
import { xml } from './models/xml.ts';

export const semantics: Semantics = {
  link,
  models: [
    platform,
    text,
    collections,
    encoders,
    properties,
    files,
    processes,
    databases,
    mybatis,
    interpreters,
    xml,
    serialisation,
    network,
    logging,
    crypto,
    tls,
    security,
    servlets,
    cookies,
    spring,
    jaxRs,
    smallServers,
    smallFrameworks,
  ],
  entries: [
    throughOverrides(springHandler),
    throughOverrides(jaxRsResource),
    servletMethod,
    socketListener,
    strutsAction,
    namedParameters,
    keyResolver,
    mainFunction,
  ],
  bindings: SECRET_BINDINGS,
  constructorName: CONSTRUCTOR,
  implicitReceiver: true,
  enforcesTypes: true,
  overloads: true,
  sharesReceivers: true,
  functionalInterfaces: true,
};
