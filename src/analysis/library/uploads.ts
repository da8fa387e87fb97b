import { HAZARD } from '../hazards.ts';
import { walk } from '../ir-walk.ts';
import { operandAt } from '../solver/library-calls.ts';
import { unfold } from '../solver/readings.ts';
import type { Frame } from '../solver/run.ts';
import { stringified } from '../solver/strings.ts';
import type { LibraryCall, SinkModel, Slot } from './model.ts';
import { lastName, widerWords, wordsIn, wordsOf } from './settings/surroundings.ts';

/** The media type is not among these: the client chooses it. */
const ABOUT_EXTENSION =
  /\b(?:ext|exts|extensions?|splitext|extname|ends with|endswith|suffix|allowed|whitelist|file type)\b/;
const LISTED_EXTENSION = /^\.?(?:png|jpe?g|gif|pdf|php|csv|zip|txt|svg|xlsx?)$/i;
const CHECKS_FILE = /\b(?:check|validate|verify|assert|ensure)\b.*\b(?:allowed|ext|extension|file|upload|image)\b/;
const READS_UPLOAD = /\b(?:form file|original file ?name|originalname|submitted file name|copy to async)\b/;
const checksByFunction = new WeakMap<Frame['node'], boolean>();

function checksExtension({ node: root }: Frame): boolean {
  let checks = checksByFunction.get(root);
  if (checks !== undefined) return checks;
  checks = false;
  walk(root, (node) => {
    if (node.op === 'branch') checks ||= ABOUT_EXTENSION.test(wordsIn(node.test));
    if (node.op === 'constant') checks ||= LISTED_EXTENSION.test(String(node.value));
    if (node.op === 'call') checks ||= CHECKS_FILE.test(wordsOf(lastName(node.callee)));
  });
  checksByFunction.set(root, checks);
  return checks;
}

/** Whether the client chooses how the file's name ends, and no function on the way here looks at that. */
function takesAnyType(call: LibraryCall, at: readonly Slot[]): boolean {
  const { run } = call;
  const path = operandAt(call, at)?.value;
  if (!path?.taint) return false;
  const { readings, details } = unfold(run, stringified(run, path));
  const endsInInput = readings.some((reading) => {
    const last = reading.findLast((piece) => piece.kind === 'hole' || piece.text !== '');
    return last?.kind === 'hole' && !last.scalar && ((details.get(last)?.taint?.carried ?? 0) & HAZARD.trust) !== 0;
  });
  for (let frame: Frame | undefined = run.frame; frame && endsInInput; frame = frame.parent) {
    if (checksExtension(frame)) return false;
  }
  return endsInInput;
}

/** For a call that saves an uploaded file under a path. */
export function savesUpload(at: readonly Slot[]): SinkModel {
  return { weakness: 'unrestricted-upload', at, safe: (call) => !takesAnyType(call, at) };
}

/** For a call that writes any file. It counts in a function that reads an upload. */
export function writesUpload(at: readonly Slot[]): SinkModel {
  return { ...savesUpload(at), when: (call) => call.run.entry.exposed && READS_UPLOAD.test(widerWords(call)) };
}
