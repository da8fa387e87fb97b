import type { Node } from '../../../analysis/ir.ts';
import { walk } from '../../../analysis/ir-walk.ts';
import type { EntryRule, LibraryCall, Models } from '../../../analysis/library/model.ts';
import { valueAt } from '../../../analysis/library/operands.ts';
import { corsSink, optionOn, secretArgument } from '../../../analysis/library/settings/index.ts';
import { isExpression, lastName, statementsOf, wordsIn } from '../../../analysis/library/settings/surroundings.ts';
import { listOf } from '../../../analysis/solver/containers.ts';

const CONFIG = 'org.springframework.security.config';
const HTTP = `${CONFIG}.annotation.web.builders.HttpSecurity`;
const CSRF = `${CONFIG}.annotation.web.configurers.CsrfConfigurer`;
const CORS = 'org.springframework.web.servlet.config.annotation.CorsRegistration';
const JJWT = 'io.jsonwebtoken';

function disables(customiser: Node): boolean {
  let found = false;
  walk(customiser, (node) => {
    found ||= node.op === 'constant' ? node.value === 'disable' : lastName(node) === 'disable';
  });
  return found;
}

/** A browser adds no token by itself, so a service that keeps no session has nothing to forge. */
function isStateless({ run }: LibraryCall): boolean {
  return statementsOf(run.frame).some((node) => /\bstateless\b|oauth2 resource server/.test(wordsIn(node)));
}

const origins = corsSink((call) => listOf(call.args.map(({ value }) => value)));
const KEY = secretArgument('hardcoded-key', [-1]);

/** A key is looked up before the signature is checked, so the token's header and claims are still the sender's. */
export const keyResolver: EntryRule = ({ node }) =>
  /^resolveSigningKey(?:Bytes)?$/.test(node.name)
    ? { parameters: [{ source: 'data' }, { source: 'data' }] }
    : undefined;

export const security: Models = {
  [`{${HTTP},${CONFIG}.web.server.ServerHttpSecurity}.*`]: { returns: 'receiver' },
  [`{${HTTP},${CONFIG}.web.server.ServerHttpSecurity}.csrf`]: {
    evaluate: (call) => (call.args.length > 0 ? call.receiver?.value : undefined),
    returns: CSRF,
    sinks: [
      {
        weakness: 'csrf-disabled',
        at: [0],
        safe: (call) => isStateless(call) || !call.args.some(({ at }) => isExpression(at) && disables(at)),
      },
    ],
  },
  [`${CSRF}.disable`]: { returns: HTTP, sinks: [{ weakness: 'csrf-disabled', safe: isStateless }] },
  [`${CSRF}.and`]: { returns: HTTP, sinks: [{ weakness: 'csrf-disabled', safe: true }] },
  [`${CONFIG}.annotation.web.builders.WebSecurity.debug`]: { sinks: [optionOn('debug-mode', [0])] },

  'org.springframework.web.servlet.config.annotation.CorsRegistry.addMapping': { returns: CORS },
  [`${CORS}.*`]: { returns: 'receiver' },
  [`${CORS}.{allowedOrigins,allowedOriginPatterns}`]: { returns: 'receiver', sinks: [origins] },
  'org.springframework.web.cors.CorsConfiguration.{addAllowedOrigin,addAllowedOriginPattern,setAllowedOrigins,setAllowedOriginPatterns}':
    { sinks: [origins] },
  'org.springframework.web.bind.annotation.CrossOrigin': {
    sinks: [corsSink([0, 'origins', 'originPatterns'], 'open')],
  },
  'org.springframework.web.cors.CorsConfiguration.ALL': { constant: '*' },

  [`${JJWT}.Jwts.{parser,parserBuilder}`]: { returns: `${JJWT}.JwtParser` },
  [`${JJWT}.Jwts.builder`]: { returns: `${JJWT}.JwtBuilder` },
  [`${JJWT}.{JwtParser,JwtBuilder}.*`]: { returns: 'receiver' },
  [`${JJWT}.JwtBuilder.compact`]: { passes: [] },
  [`${JJWT}.{JwtParser.setSigningKey,JwtBuilder.signWith}`]: { returns: 'receiver', sinks: [KEY] },
  // `parse` accepts a token that has no signature at all.
  [`${JJWT}.JwtParser.{parse,parseClaimsJwt,parsePlaintextJwt,parseUnsecuredClaims}`]: {
    passes: [0],
    sinks: [{ weakness: 'jwt-unverified' }],
  },
  [`${JJWT}.JwtParser.{parseClaimsJws,parseSignedClaims,parsePlaintextJws}`]: {
    sinks: [{ weakness: 'jwt-unverified', safe: true }],
  },
  [`{${JJWT}.security.Keys.hmacShaKeyFor,com.auth0.jwt.algorithms.Algorithm.HMAC{256,384,512},com.nimbusds.jose.crypto.MAC{Signer,Verifier}}`]:
    { sinks: [KEY] },
  'com.auth0.jwt.algorithms.Algorithm.none': { sinks: [{ weakness: 'jwt-unverified' }] },
  'com.auth0.jwt.JWT.decode': {
    passes: [0],
    sinks: [
      {
        weakness: 'jwt-unverified',
        when: (call) => valueAt(call, 0)?.taint !== undefined,
        safe: ({ run }) => statementsOf(run.frame).some((node) => /\bverif/.test(wordsIn(node))),
      },
    ],
  },
};
