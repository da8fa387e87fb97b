import type { LibraryCall, Models, Operand, SinkModel } from '../../../analysis/library/model.ts';
import { optionOf, stringAt } from '../../../analysis/library/operands.ts';
import { namedSwitch, optionOff } from '../../../analysis/library/settings/index.ts';
import { flags } from './constants.ts';

const ssrf = (...at: (number | string)[]): SinkModel => ({ weakness: 'ssrf', at });

/** The value that `curl_setopt` or `curl_setopt_array` gives an option. */
function curlOption(name: string) {
  return (call: LibraryCall): Operand | undefined => {
    if (call.method === 'curl_setopt') return stringAt(call, 1) === name ? call.args[2] : undefined;
    const value = optionOf(call, name);
    return value && { value, at: call.args[1]?.at ?? call.at };
  };
}

function curlCheck(name: string): SinkModel {
  const option = curlOption(name);
  return { ...optionOff('tls-unverified', (call) => option(call)?.value), when: (call) => option(call) !== undefined };
}

const VERIFY = optionOff('tls-unverified', 'verify');

/** Options of stream contexts, Symfony's client and WordPress. */
export const TLS_SWITCH = namedSwitch(/^(?:verify_peer|sslverify)$/, 'tls-unverified', [false, 0]);

export const network: Models = {
  ...flags('CURLOPT_URL CURLOPT_SSL_VERIFYPEER CURLOPT_SSL_VERIFYHOST'),
  'php.{curl_init,get_headers,fsockopen,pfsockopen,stream_socket_client,ftp_connect,ldap_connect}': {
    sinks: [ssrf(0)],
  },
  'php.{curl_setopt,curl_setopt_array}': {
    sinks: [
      { weakness: 'ssrf', at: curlOption('CURLOPT_URL') },
      curlCheck('CURLOPT_SSL_VERIFYPEER'),
      curlCheck('CURLOPT_SSL_VERIFYHOST'),
    ],
  },
  'php.{curl_exec,curl_getinfo}': { passes: [] },
  SoapClient: { sinks: [ssrf(0)] },

  'GuzzleHttp.Client': { returns: 'GuzzleHttp.Client', sinks: [VERIFY] },
  'GuzzleHttp.Client.{get,post,put,patch,delete,head,getAsync,postAsync}': { sinks: [ssrf(0, 'uri'), VERIFY] },
  'GuzzleHttp.Client.{request,requestAsync}': { sinks: [ssrf(1, 'uri'), VERIFY] },
  'GuzzleHttp.ClientInterface': { like: 'GuzzleHttp.Client' },
  'GuzzleHttp.Psr7.Request': { sinks: [ssrf(1, 'uri')] },

  'Symfony.Contracts.HttpClient.HttpClientInterface.request': { sinks: [ssrf(1, 'url')] },
  'Symfony.Component.HttpClient.HttpClient.create': { returns: 'Symfony.Contracts.HttpClient.HttpClientInterface' },

  'Illuminate.Support.Facades.Http.*': { returns: 'Illuminate.Support.Facades.Http' },
  'Illuminate.Support.Facades.Http.{get,post,put,patch,delete,head}': { sinks: [ssrf(0, 'url')] },
  'Illuminate.Support.Facades.Http.withOptions': { returns: 'Illuminate.Support.Facades.Http', sinks: [VERIFY] },
  'Illuminate.Support.Facades.Http.withoutVerifying': {
    returns: 'Illuminate.Support.Facades.Http',
    sinks: [{ weakness: 'tls-unverified' }],
  },
};
