import type { LibraryCall, Models, SinkModel, Slot } from '../../../analysis/library/model.ts';
import { objectOf, optionOf, valueAt } from '../../../analysis/library/operands.ts';
import { pathSink } from '../../../analysis/library/paths.ts';
import { optionOff, secretArgument, unsafeWhen } from '../../../analysis/library/settings/index.ts';
import { unpacked } from '../../../analysis/library/responses.ts';
import { isAskedFor } from '../../../analysis/library/settings/switches.ts';
import { listOf } from '../../../analysis/solver/containers.ts';
import { UNKNOWN, type Value } from '../../../analysis/solver/values.ts';

const VERBS = '{get,post,put,patch,delete,head,options}';
const TLS = 'tls-unverified';
const VERIFY = optionOff(TLS, 'verify');
const AIOHTTP_TLS = optionOff(TLS, (call) => optionOf(call, 'ssl') ?? optionOf(call, 'verify_ssl'));

function fetches(...at: Slot[]): SinkModel {
  return { weakness: 'ssrf', at };
}

function client(name: string, tls: SinkModel): Models {
  return {
    [`${name}.${VERBS}`]: { sinks: [fetches(0, 'url'), tls] },
    [`${name}.{request,stream}`]: { sinks: [fetches(1, 'url'), tls] },
  };
}

function isApi(value: Value | undefined, pattern: RegExp): boolean {
  return value?.kind === 'thing' && pattern.test(value.api?.member ?? '');
}

const trustsAnyHost = (call: LibraryCall) => isApi(valueAt(call, 0), /^(?:AutoAdd|Warning)Policy$/);
const CERTIFICATES = unsafeWhen(TLS, 'cert_reqs', [0, 'CERT_NONE']);

export const network: Models = {
  ...client('{requests,requests.Session,httpx,httpx.Client}', VERIFY),
  'requests.{session,sessions.Session}': { returns: 'requests.Session' },
  'requests.Session.verify=': { sinks: [optionOff(TLS, [0])] },
  '{requests,httpx}.Request': { sinks: [fetches(1, 'url')] },
  'httpx.Client': { sinks: [fetches('base_url'), VERIFY] },
  'httpx.AsyncClient': { like: 'httpx.Client' },
  ...client('aiohttp.ClientSession', AIOHTTP_TLS),
  'aiohttp.request': { sinks: [fetches(1, 'url')] },
  'aiohttp.TCPConnector': { sinks: [AIOHTTP_TLS] },
  '{urllib.request,urllib2,urllib,six.moves.urllib.request}.urlopen': { sinks: [fetches(0, 'url')] },
  '{urllib.request,urllib2}.Request': { passes: [0, 'url'], preserves: true },
  '{urllib.request,urllib}.urlretrieve': { sinks: [fetches(0, 'url'), pathSink(1, 'filename')] },
  '{urllib.request,urllib2}.build_opener': { returns: 'urllib.request.OpenerDirector' },
  'urllib.request.OpenerDirector.open': { sinks: [fetches(0)] },
  'urllib3.PoolManager': { sinks: [CERTIFICATES] },
  '{urllib3,urllib3.PoolManager}.{request,urlopen}': { sinks: [fetches(1, 'url')] },
  '{http.client,httplib}.{HTTPConnection,HTTPSConnection}': { sinks: [fetches(0, 'host')] },
  'httplib2.Http.request': { sinks: [fetches(0, 'uri')] },
  'tornado.httpclient.{HTTPClient,AsyncHTTPClient}.fetch': {
    sinks: [fetches(0, 'request'), optionOff(TLS, 'validate_cert')],
  },

  'socket.{socket,create_connection,create_server}': { returns: 'socket.socket' },
  'socket.socket.accept': { evaluate: (call) => listOf([objectOf(call, 'socket.socket'), UNKNOWN]) },
  'socket.socket.{recv,recvfrom}': { returnsSource: 'text' },
  'socketserver.{Base,Stream}RequestHandler.request': { type: 'socket.socket' },

  'ssl.CERT_NONE': { constant: 0 },
  'ssl.CERT_REQUIRED': { constant: 2 },
  'ssl.create_default_context': { returns: 'ssl.SSLContext', sinks: [{ weakness: TLS, safe: true }] },
  'ssl._create_unverified_context': { sinks: [{ weakness: TLS, safe: (call) => isAskedFor(call, TLS) }] },
  'ssl._create_default_https_context=': {
    sinks: [
      {
        weakness: TLS,
        safe: (call) => !isApi(valueAt(call, 0), /^_create_unverified_context$/) || isAskedFor(call, TLS),
      },
    ],
  },
  'ssl.SSLContext.verify_mode=': { sinks: [optionOff(TLS, [0])] },
  'ssl.wrap_socket': { sinks: [CERTIFICATES] },
  '{paramiko,paramiko.client}.{AutoAddPolicy,WarningPolicy,RejectPolicy}': { passes: [] },
  '{paramiko,paramiko.client}.SSHClient.set_missing_host_key_policy': {
    sinks: [{ weakness: TLS, safe: (call) => !trustsAnyHost(call) }],
  },
  '{paramiko,paramiko.client}.SSHClient.exec_command': {
    sinks: [{ weakness: 'command-injection', at: [0, 'command'] }],
  },

  '{smtplib.SMTP,smtplib.SMTP_SSL,ftplib.FTP,ftplib.FTP_TLS,imaplib.IMAP4,imaplib.IMAP4_SSL}': {
    returns: 'smtplib.SMTP',
  },
  'smtplib.SMTP.login': {
    sinks: [secretArgument('hardcoded-password', [1])],
  },
  'requests.auth.{HTTPBasicAuth,HTTPDigestAuth}': { sinks: [secretArgument('hardcoded-password', [1])] },
  'pdfkit.from_url': { sinks: [fetches(0, 'url')] },
  'socket.{create_connection,socket.connect{,_ex}}': {
    sinks: [{ weakness: 'ssrf', at: ({ args: [address] }) => address && unpacked(address)[0] }],
  },
};
