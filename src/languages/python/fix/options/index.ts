import type { Emitter } from '../../../../edits/emitter.ts';
import { cipherByHand, longerKey, passwordHashByHand, strongHash, verifyToken } from './cryptography.ts';
import { hideErrorDetails, redactPassword } from './exposure.ts';
import { createTemporaryFile } from './files.ts';
import { containedExtraction, noExternalEntities, safeDeserialisation } from './parsers.ts';
import { compareLiterally, refuseLdapName } from './queries.ts';
import { secureRandomness } from './randomness.ts';
import { secretFromEnvironment } from './secrets.ts';
import { csrfOn, debugOff, escapingOn, httpOnlyCookie, listedOrigins, secureCookie, verifyPeer } from './switches.ts';
import { templateVariables } from './templates.ts';

export const calls: Emitter['calls'] = {
  'nosql-injection': compareLiterally,
  'ldap-injection': refuseLdapName,
  'template-injection': templateVariables,
  'zip-slip': containedExtraction,
  'unsafe-deserialization': safeDeserialisation,
  xxe: noExternalEntities,
  'error-exposure': hideErrorDetails,
  'credential-exposure': redactPassword,
  'weak-hash': strongHash,
  'weak-cipher': cipherByHand,
  'weak-key-size': longerKey,
  'weak-random': secureRandomness,
  'weak-password-hash': passwordHashByHand,
  'plaintext-password': passwordHashByHand,
  'hardcoded-password': secretFromEnvironment,
  'hardcoded-key': secretFromEnvironment,
  'tls-unverified': verifyPeer,
  'jwt-unverified': verifyToken,
  'insecure-cookie': secureCookie,
  'script-readable-cookie': httpOnlyCookie,
  'debug-mode': debugOff,
  'open-cors': listedOrigins,
  'csrf-disabled': csrfOn,
  'unsafe-temp-file': createTemporaryFile,
  'escaping-disabled': escapingOn,
};
