import type { LibraryCall, Models, Operand, SinkModel } from '../../../analysis/library/model.ts';
import { hasRole } from '../../../analysis/solver/values.ts';
import { memberAt } from './origins.ts';

const VERBS = '{get,post,put,patch,delete,del,head,options,request,stream}';

/** The address, which may be among the options. */
function address(call: LibraryCall): Operand | undefined {
  const [first] = call.args;
  return hasRole(first?.value, 'map') ? memberAt(0, 'baseURL', 'url', 'uri', 'hostname', 'host')(call) : first;
}

const sinks: SinkModel[] = [{ weakness: 'ssrf', at: address }];

/** Libraries that make requests. */
export const clients: Models = {
  '{globalThis.fetch,node-fetch,cross-fetch,isomorphic-fetch,undici.{fetch,request},ofetch.ofetch}': { sinks },
  '{http,https}.{get,request}': { sinks },
  [`{axios,got,ky,superagent,request,request-promise,request-promise-native}{,.${VERBS}}`]: { sinks },
  [`{needle,@nestjs/axios.HttpService}.${VERBS}`]: { sinks },
  needle: { sinks: [{ weakness: 'ssrf', at: [1] }] },
  'axios.AxiosInstance': { like: 'axios' },
  '{axios.create,ky.create,got.extend,request.defaults}': { returns: 'axios', sinks },
  '{puppeteer,puppeteer-core,playwright.{chromium,firefox,webkit}}.launch': { returns: 'puppeteer.Page' },
  'puppeteer.Page.{newPage,newContext}': { returns: 'puppeteer.Page' },
  'puppeteer.Page.goto': { sinks },
};
