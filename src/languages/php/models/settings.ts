import { HAZARD } from '../../../analysis/hazards.ts';
import type { ApiModel, LibraryCall, Models, SinkModel } from '../../../analysis/library/model.ts';
import { optionOf, stringAt, valueAt } from '../../../analysis/library/operands.ts';
import {
  cipherSink,
  hashSinks,
  keySizeSink,
  mustBeUnpredictable,
  PASSWORD_HASHER,
  SECURE_GENERATOR,
  secretArgument,
  unsafeWhen,
  WEAK_GENERATOR,
} from '../../../analysis/library/settings/index.ts';
import { itemsOf } from '../../../analysis/solver/containers.ts';
import { hasRole, stringIn } from '../../../analysis/solver/values.ts';
import type { WeaknessId } from '../../../model/weakness-id.ts';
import { flags } from './constants.ts';

const OFF = [false, 0, '0', 'off', 'Off', 'false'];
const ON = [true, 1, '1', 'on', 'On', 'true'];

/** A digest can do no harm, but is as easy to guess as its input. */
const digest = (position: number): ApiModel => ({ passes: [position], clears: ~HAZARD.predictable });

function iniSetting(name: string, weakness: WeaknessId, unsafe: typeof ON): SinkModel {
  return { ...unsafeWhen(weakness, [1], unsafe), when: (call) => stringAt(call, 0) === name };
}

function sessionFlag(weakness: WeaknessId, name: string, position: number): SinkModel {
  return unsafeWhen(weakness, (call) => optionOf(call, name) ?? valueAt(call, position), [false, 0]);
}

function keyBits(call: LibraryCall) {
  const value = optionOf(call, 'private_key_bits');
  return value && { value, at: call.args[0]?.at ?? call.at };
}

function acceptsUnsigned(call: LibraryCall): boolean {
  const algorithms = valueAt(call, 2);
  return hasRole(algorithms, 'list') && itemsOf(algorithms).some((each) => stringIn(each)?.toLowerCase() === 'none');
}

export const settings: Models = {
  'php.md5': { ...digest(0), sinks: hashSinks('md5', [0]) },
  'php.sha1': { ...digest(0), sinks: hashSinks('sha1', [0]) },
  'php.hash': { ...digest(1), sinks: hashSinks([0], [1]) },
  'php.hash_init': { sinks: hashSinks([0]) },
  'php.hash_hmac': { sinks: [secretArgument('hardcoded-key', [2, 'key'])] },
  // With a salt, `crypt` uses whatever algorithm that names. Without one it uses DES or MD5.
  'php.crypt': { sinks: [{ weakness: 'weak-password-hash', setting: true, safe: (call) => call.args.length > 1 }] },
  'php.{password_hash,password_verify,hash_pbkdf2,sodium_crypto_pwhash_str}': { passes: [], sinks: PASSWORD_HASHER },

  ...flags(
    'MCRYPT_DES MCRYPT_3DES MCRYPT_TRIPLEDES MCRYPT_RC2 MCRYPT_RC4 MCRYPT_ARCFOUR MCRYPT_BLOWFISH MCRYPT_MODE_ECB',
  ),
  'php.{openssl_encrypt,openssl_decrypt}': {
    sinks: [
      cipherSink([1, 'cipher_algo']),
      secretArgument('hardcoded-key', [2, 'passphrase']),
      mustBeUnpredictable([4, 'iv']),
    ],
  },
  'php.{mcrypt_encrypt,mcrypt_decrypt}': {
    sinks: [cipherSink((call) => `${stringAt(call, 0)} ${stringAt(call, 3)}`), secretArgument('hardcoded-key', [1])],
  },
  'php.mcrypt_module_open': { sinks: [cipherSink((call) => `${stringAt(call, 0)} ${stringAt(call, 2)}`)] },
  'php.openssl_pkey_new': { sinks: [keySizeSink('rsa', keyBits)] },
  'phpseclib3.Crypt.RSA.createKey': { sinks: [keySizeSink('rsa', [0])] },

  'php.{rand,mt_rand,lcg_value,array_rand}': { ...WEAK_GENERATOR, scalar: true },
  'php.{uniqid,str_shuffle}': WEAK_GENERATOR,
  'php.{random_bytes,openssl_random_pseudo_bytes}': SECURE_GENERATOR,
  'php.random_int': { ...SECURE_GENERATOR, scalar: true },

  'Firebase.JWT.JWT.encode': { sinks: [secretArgument('hardcoded-key', [1, 'key'])] },
  'Firebase.JWT.Key': { sinks: [secretArgument('hardcoded-key', [0])] },
  'Firebase.JWT.JWT.decode': {
    sinks: [
      secretArgument('hardcoded-key', [1]),
      { weakness: 'jwt-unverified', safe: (call) => !acceptsUnsigned(call) },
    ],
  },
  'Lcobucci.JWT.Configuration.forUnsecuredSigner': { sinks: [{ weakness: 'jwt-unverified' }] },
  'Lcobucci.JWT.Signer.Key.InMemory.plainText': { sinks: [secretArgument('hardcoded-key', [0])] },

  'php.ini_set': {
    sinks: [
      iniSetting('display_errors', 'debug-mode', ON),
      iniSetting('session.cookie_secure', 'insecure-cookie', OFF),
      iniSetting('session.cookie_httponly', 'script-readable-cookie', OFF),
    ],
  },
  'php.session_set_cookie_params': {
    sinks: [sessionFlag('insecure-cookie', 'secure', 3), sessionFlag('script-readable-cookie', 'httponly', 4)],
  },
};
