/** Stands for the controls that a page's markup declares, by their type. */
export const DECLARED_CONTROL = 'System.Web.UI.TemplateControl.Controls';

const INPUT = /^(?:asp:(?:TextBox|HiddenField)|input|textarea)$/i;

function typeOf(tag: string, attributes: string): string {
  if (INPUT.test(tag)) return /\btype\s*=\s*["']?file/i.test(attributes) ? 'FileUpload' : 'TextBox';
  if (/^asp:FileUpload$/i.test(tag)) return 'FileUpload';
  if (/^asp:(?:Label|Literal|LinkButton|TableCell|HyperLink)$/i.test(tag)) {
    return /\bMode\s*=\s*["']?Encode/i.test(attributes) ? 'Control' : 'Label';
  }
  return 'Control';
}

/** The model of each server control in a Web Forms page, by its id. */
export function controlsIn(markup: string): Map<string, string> {
  const controls = new Map<string, string>();
  for (const [, tag = '', attributes = ''] of markup.replace(/<%[^%]*%>/g, '').matchAll(/<([\w:]+)(\s[^<>]*)>/g)) {
    const id = /\sid\s*=\s*["']?(\w+)/i.exec(attributes)?.[1];
    if (id && /\brunat\s*=/i.test(attributes)) controls.set(id, `${DECLARED_CONTROL}.${typeOf(tag, attributes)}`);
  }
  return controls;
}
