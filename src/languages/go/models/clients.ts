import { HAZARD } from '../../../analysis/hazards.ts';
import { flatten } from '../../../analysis/lexers/flat.ts';
import type { ApiModel, LibraryCall, Models, Operand } from '../../../analysis/library/model.ts';
import { secretArgument } from '../../../analysis/library/settings/index.ts';
import { unfold } from '../../../analysis/solver/readings.ts';
import { concatenate, stringified } from '../../../analysis/solver/strings.ts';
import { stringIn, type Value } from '../../../analysis/solver/values.ts';

const CLIENT = 'net/http.Client';
/** A request that the program sends: none of its parts is outside data. */
const OUTGOING = 'net/http.%Outgoing';
const RESTY = '{github.com/go-resty/resty,resty.dev}';

function fetches(position: number): ApiModel {
  return { sinks: [{ weakness: 'ssrf', at: [position] }] };
}

function piecesOf(text: Value): Value[] {
  return text.kind === 'text' ? text.parts.flatMap(piecesOf) : [text];
}

/** A message up to the blank line that ends its headers. */
function mailHeaders({ run, at, args }: LibraryCall): Operand | undefined {
  const message = args.at(-1);
  const text = message && stringified(run, message.value);
  if (!message || !text?.taint) return undefined;
  const startsWithHeader = unfold(run, text).readings.some((reading) => /^[\w-]+:/.test(flatten(reading).text));
  const pieces = piecesOf(text);
  const isBlankLine = (piece: Value, index: number) =>
    /\n\r?\n/.test((stringIn(pieces[index - 1]) ?? '') + (stringIn(piece) ?? ''));
  const end = pieces.findIndex(isBlankLine);
  const value = concatenate(run, at, pieces.slice(0, end < 0 ? undefined : end));
  return startsWithHeader ? { value, at: message.at } : undefined;
}

export const clients: Models = {
  'net/http.DefaultClient': { type: CLIENT },
  [CLIENT]: { returns: CLIENT },
  [`{net/http,${CLIENT}}.{Get,Head,Post,PostForm}`]: fetches(0),
  'net/http.NewRequest': { ...fetches(1), returns: OUTGOING },
  'net/http.NewRequestWithContext': { ...fetches(2), returns: OUTGOING },
  'net/http/httptest.NewRequest': { returns: OUTGOING },
  [`${OUTGOING}.{WithContext,Clone}`]: { returns: 'receiver' },
  [`${OUTGOING}.SetBasicAuth`]: { sinks: [secretArgument('hardcoded-password', [1])] },
  'net/http/httputil.NewSingleHostReverseProxy': fetches(0),
  '{net.{Dial,DialTimeout},crypto/tls.Dial,net.Dialer.Dial}': fetches(1),
  'net.Dialer.DialContext': fetches(2),

  [`${RESTY}.New`]: { returns: 'resty.dev.Client' },
  'github.com/go-resty/resty.{Client,Request}': { like: 'resty.dev.Client' },
  'resty.dev.Client.*': { returns: 'receiver' },
  'resty.dev.Client.{Get,Head,Post,Put,Patch,Delete}': fetches(0),
  'github.com/hashicorp/go-retryablehttp.{Get,Head,Post}': fetches(0),
  'github.com/hashicorp/go-retryablehttp.NewRequest': fetches(1),
  'github.com/valyala/fasthttp.{Get,GetTimeout,Post}': fetches(1),
  'github.com/gorilla/websocket.DefaultDialer': { type: 'github.com/gorilla/websocket.Dialer' },
  'github.com/gorilla/websocket.Dialer.Dial': fetches(0),

  'net/smtp.SendMail': { sinks: [{ weakness: 'header-injection', at: mailHeaders, hazards: HAZARD.newline }] },
  'net/smtp.PlainAuth': { sinks: [secretArgument('hardcoded-password', [2])] },
};
