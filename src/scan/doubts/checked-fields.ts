import type { SinkRecord } from '../../analysis/solver/sinks.ts';
import type { Places } from '../places.ts';

// A program that reads its input through an accessor, as in `request_value('id')`, checks it through another, by the
// field's name. The two meet in a table of the program's own, which the solver does not keep apart by key.

const ANY_FIELD = /^\$_(?:GET|POST|REQUEST)\[\$\w+\]/;
const CALL_WITH_NAME = /\b(\w{1,60})\(\s*["'](\w{1,60})["']/g;
const ACCESSOR = /request|input|param|var|get|post/i;

/** Whether each field that a flow reads through an accessor is given by name to a validator in the same file. */
export function isCheckedByName({ fact, flow = [] }: SinkRecord, places: Places): boolean {
  const [source, ...steps] = flow;
  if (!source || !ANY_FIELD.test(places.text(source))) return false;
  const reads = [...steps, fact].flatMap((step) =>
    [...places.text(step).matchAll(CALL_WITH_NAME)].flatMap(([, name = '', field]) =>
      ACCESSOR.test(name) ? [{ field, path: step.path }] : [],
    ),
  );
  const isChecked = ({ field, path }: (typeof reads)[number]) =>
    new RegExp(
      `(?<!n|no_)(?:filter|valid|saniti[sz])\\w{0,40}\\(\\s*["']${field}["']|["']${field}["']\\s*=>[^;]{0,60}FILTER_VALIDATE`,
      'i',
    ).test(places.source(path));
  return reads.length > 0 && reads.every(isChecked);
}
