import { HAZARD, HTML, HTML_ESCAPED, SHELL, SQL, UNTRUSTED, URL_ENCODED } from '../../../analysis/hazards.ts';
import type { Models } from '../../../analysis/library/model.ts';

const COMMONS = 'org.apache.commons.{lang,lang3,text}.StringEscapeUtils';
const OWASP = 'org.owasp.encoder.Encode';
const ESAPI = 'org.owasp.esapi.Encoder';
const SPRING = 'org.springframework.web.util';
const CODEC = 'org.apache.commons.codec.binary';

const DECODES = { restores: UNTRUSTED & ~HAZARD.structure, passes: [0] };
/** The result is plain letters and digits, but it is still whatever the sender chose. */
const ENCODES = { clears: UNTRUSTED & ~HAZARD.trust & ~HAZARD.serialised };
const IN_SCRIPT = HTML | HAZARD.newline;

export const encoders: Models = {
  'java.net.URLEncoder.encode': { clears: URL_ENCODED | HAZARD.sqlQuoted },
  [`{java.net.URLDecoder.decode,${SPRING}.UriUtils.decode}`]: DECODES,
  [`${SPRING}.UriUtils.{encode,encodePathSegment,encodeQueryParam}`]: { clears: URL_ENCODED },
  'java.util.Base64.get{,Url,Mime}Encoder': { returns: 'java.util.Base64.Encoder' },
  'java.util.Base64.get{,Url,Mime}Decoder': { returns: 'java.util.Base64.Decoder' },
  'java.util.Base64.Encoder.withoutPadding': { returns: 'receiver' },
  'java.util.Base64.Encoder.{encode,encodeToString}': ENCODES,
  'java.util.Base64.Decoder.decode': DECODES,
  [`${CODEC}.{Base64.encodeBase64{,String,URLSafeString},Hex.encodeHex{,String}}`]: ENCODES,
  [`${CODEC}.{Base64.decodeBase64,Hex.decodeHex}`]: DECODES,
  'javax.xml.bind.DatatypeConverter.print{Base64,Hex}Binary': ENCODES,
  'javax.xml.bind.DatatypeConverter.parse{Base64,Hex}Binary': DECODES,

  // These leave `'` alone.
  [`${COMMONS}.escapeHtml{,3,4}`]: { clears: HAZARD.htmlText | HAZARD.htmlDoubleQuoted },
  [`${COMMONS}.escapeXml{,10,11}`]: { clears: HTML_ESCAPED | HAZARD.xml | HAZARD.xpath },
  [`{${COMMONS}.escape{JavaScript,EcmaScript},${SPRING}.JavaScriptUtils.javaScriptEscape}`]: {
    clears: HAZARD.htmlActive | HAZARD.newline,
  },
  [`${COMMONS}.escape{Java,Json}`]: { clears: HAZARD.newline },
  [`${COMMONS}.escapeSql`]: { clears: HAZARD.sqlQuoted },
  [`{${COMMONS}.unescape{Html,Html4,Xml},${SPRING}.HtmlUtils.htmlUnescape}`]: { restores: HTML },
  [`${SPRING}.HtmlUtils.htmlEscape{,Decimal,Hex}`]: { clears: HTML_ESCAPED },
  'org.unbescape.html.HtmlEscape.escapeHtml{4,5}{,Xml}': { clears: HTML_ESCAPED },
  'com.google.common.html.HtmlEscapers.htmlEscaper': { returns: 'com.google.common.html.HtmlEscapers' },
  'com.google.common.html.HtmlEscapers.escape': { clears: HTML_ESCAPED },
  '{org.jsoup.Jsoup.clean,org.owasp.html.PolicyFactory.sanitize}': { clears: HTML },
  'org.owasp.html.Sanitizers.*': { type: 'org.owasp.html.PolicyFactory' },

  [`${OWASP}.for{Html,HtmlAttribute,Xml,XmlAttribute}`]: { clears: HTML_ESCAPED | HAZARD.xml | HAZARD.xpath },
  [`${OWASP}.for{Html,Xml}Content`]: { clears: HAZARD.htmlText | HAZARD.xml },
  [`${OWASP}.for{JavaScript,JavaScriptAttribute,JavaScriptBlock,CssString,CssUrl,HtmlUnquotedAttribute}`]: {
    clears: IN_SCRIPT,
  },
  [`${OWASP}.forUriComponent`]: { clears: URL_ENCODED },
  [`${OWASP}.forJava`]: { clears: HAZARD.newline },

  'org.owasp.esapi.ESAPI.encoder': { returns: ESAPI },
  'org.owasp.esapi.ESAPI.validator': { returns: 'org.owasp.esapi.Validator' },
  'org.owasp.esapi.Validator.getValid{Input,FileName,DirectoryPath,RedirectLocation,SafeHTML}': { clears: UNTRUSTED },
  [`${ESAPI}.encodeFor{HTML,HTMLAttribute,XML,XMLAttribute,JavaScript,CSS}`]: {
    clears: IN_SCRIPT | HAZARD.xml | HAZARD.xpath,
  },
  [`${ESAPI}.encodeForURL`]: { clears: URL_ENCODED },
  [`${ESAPI}.encodeForBase64`]: ENCODES,
  [`${ESAPI}.encodeForSQL`]: { clears: SQL },
  [`${ESAPI}.encodeForOS`]: { clears: SHELL },
  [`${ESAPI}.encodeForXPath`]: { clears: HAZARD.xpath },
  [`${ESAPI}.{canonicalize,decodeForHTML,decodeFromURL,decodeFromBase64}`]: DECODES,
  [`{${ESAPI}.encodeFor{LDAP,DN},org.springframework.ldap.support.LdapEncoder.{filter,name}Encode,javax.naming.ldap.Rdn.escapeValue}`]:
    { clears: HAZARD.ldap },
};
