import { UNTRUSTED } from '../../../analysis/hazards.ts';
import type { LibraryCall, Models, SinkModel } from '../../../analysis/library/model.ts';
import { valueAt } from '../../../analysis/library/operands.ts';
import {
  cipherSink,
  hashSinks,
  keySizeSink,
  mustBeUnpredictable,
  PASSWORD_HASHER,
  SECURE_GENERATOR,
  secretArgument,
  WEAK_GENERATOR,
} from '../../../analysis/library/settings/index.ts';
import { REST, storeAlso } from '../../../analysis/solver/containers.ts';
import { readSource } from '../../../analysis/solver/members.ts';
import { isScalar, NULL, UNKNOWN, unknownWith, type Value } from '../../../analysis/solver/values.ts';
import { apiNameOf } from './objects.ts';

const CRYPTO = 'System.Security.Cryptography';
const HASH = `${CRYPTO}.HashAlgorithm`;
const SYMMETRIC = `${CRYPTO}.SymmetricAlgorithm`;
const RSA = `${CRYPTO}.RSA`;
const GENERATOR = `${CRYPTO}.RandomNumberGenerator`;
const PROVIDED = '{.Create,CryptoServiceProvider,Managed,Cng}';
const KEY = [secretArgument('hardcoded-key', [0]), mustBeUnpredictable([0])];
const RSA_SIZE: SinkModel = { ...keySizeSink('rsa', [0]), when: (call) => isScalar(valueAt(call, 0) ?? UNKNOWN) };

function hash(name: string): Models {
  return {
    [`${CRYPTO}.${name}${PROVIDED}`]: { returns: HASH, sinks: hashSinks(name) },
    [`${CRYPTO}.${name}.HashData{,Async}`]: { clears: UNTRUSTED, sinks: hashSinks(name, [0]) },
  };
}

function cipher(name: string): Models {
  return { [`${CRYPTO}.${name}${PROVIDED}`]: { returns: SYMMETRIC, sinks: [cipherSink(name)] } };
}

function fillBuffer(call: LibraryCall): Value {
  const buffer = valueAt(call, 0);
  if (buffer?.kind === 'thing')
    storeAlso(call.run, buffer, REST, unknownWith(readSource(call.run, 'predictable', call.at)));
  return NULL;
}

export const crypto: Models[] = [
  ...['MD5', 'SHA1', 'SHA256', 'SHA384', 'SHA512'].map(hash),
  ...['DES', 'TripleDES', 'RC2', 'Aes', 'Rijndael'].map(cipher),
  {
    [`${HASH}.Create`]: { returns: HASH, sinks: hashSinks([0]) },
    [`{${HASH},*}.ComputeHash{,Async}`]: { clears: UNTRUSTED },
    'System.Web.Security.FormsAuthentication.HashPasswordForStoringInConfigFile': {
      passes: [],
      sinks: hashSinks([1], [0]),
    },
    [`${CRYPTO}.HMAC{MD5,SHA1,SHA256,SHA384,SHA512}`]: { returns: HASH, sinks: KEY },
    [`{${CRYPTO}.Rfc2898DeriveBytes{,.Pbkdf2},BCrypt.Net.BCrypt.{,Enhanced}{HashPassword,Verify},Microsoft.AspNetCore.{Cryptography.KeyDerivation.KeyDerivation.Pbkdf2,Identity.{,I}PasswordHasher.HashPassword}}`]:
      {
        passes: [],
        sinks: PASSWORD_HASHER,
      },

    [`${SYMMETRIC}.Create`]: { returns: SYMMETRIC, sinks: [cipherSink([0])] },
    [`${CRYPTO}.CipherMode.{ECB,CBC,CFB,OFB,CTS}`]: {},
    [`${SYMMETRIC}.Mode=`]: { sinks: [cipherSink((call) => apiNameOf(valueAt(call, 0)))] },
    [`${SYMMETRIC}.EncryptEcb`]: { sinks: [cipherSink('ECB')] },
    [`${SYMMETRIC}.KeySize=`]: { sinks: [keySizeSink('symmetric', [0])] },
    [`${SYMMETRIC}.{Key=,CreateEncryptor}`]: { sinks: KEY },
    [`${SYMMETRIC}.IV=`]: { sinks: [mustBeUnpredictable([0])] },
    [`${CRYPTO}.{RSA,DSA}${PROVIDED}`]: { returns: RSA, sinks: [RSA_SIZE] },
    [`${RSA}.KeySize=`]: { sinks: [RSA_SIZE] },
    [`{${CRYPTO}.Aes{Gcm,Ccm},{Microsoft,System}.IdentityModel.Tokens.SymmetricSecurityKey}`]: {
      passes: [],
      sinks: KEY,
    },
    '{System.Net.NetworkCredential,Amazon.Runtime.BasicAWSCredentials}': {
      passes: [],
      sinks: [secretArgument('hardcoded-password', [1])],
    },

    'System.Random.Shared': { type: 'System.Random' },
    'System.Random.Next{,Int64,Double,Single}': { ...WEAK_GENERATOR, scalar: true },
    'System.Random.GetItems': WEAK_GENERATOR,
    'System.Random.NextBytes': { sinks: WEAK_GENERATOR.sinks, evaluate: fillBuffer },
    [`${GENERATOR}.Create`]: { returns: GENERATOR },
    [`${CRYPTO}.RNGCryptoServiceProvider`]: { like: GENERATOR },
    [`{${GENERATOR}.GetInt32,System.Guid.NewGuid}`]: { ...SECURE_GENERATOR, scalar: true },
    [`${GENERATOR}.{Fill,GetBytes,GetItems,GetString,GetHexString}`]: SECURE_GENERATOR,
  },
];
