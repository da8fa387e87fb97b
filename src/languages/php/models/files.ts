import { HAZARD, HTML, PATH, URL_HOST } from '../../../analysis/hazards.ts';
import type { LibraryCall, Models, Operand, SinkModel } from '../../../analysis/library/model.ts';
import { objectOf, remembered, stringAt, valueAt } from '../../../analysis/library/operands.ts';
import { enclosingFolder, pathSink } from '../../../analysis/library/paths.ts';
import { flatten, HOLE } from '../../../analysis/lexers/flat.ts';
import { isExpression, wordsIn } from '../../../analysis/library/settings/surroundings.ts';
import { localText } from '../../../analysis/library/local-input.ts';
import { noteStored, readStored, storedKeys } from '../../../analysis/library/stored/stores.ts';
import { savesUpload } from '../../../analysis/library/uploads.ts';
import { mapOf } from '../../../analysis/solver/containers.ts';
import { without } from '../../../analysis/solver/join.ts';
import { derivedFrom } from '../../../analysis/solver/library-calls.ts';
import { readSource } from '../../../analysis/solver/members.ts';
import { unfold } from '../../../analysis/solver/readings.ts';
import { liveHazards } from '../../../analysis/solver/taint.ts';
import {
  constantOf,
  primitiveIn,
  stringIn,
  UNKNOWN,
  unknownWith,
  type Value,
} from '../../../analysis/solver/values.ts';
import { flags } from './constants.ts';
import { escaped } from './escapers.ts';
import { pageSinks } from './output.ts';
import { UPLOADED } from './request.ts';

const NAME_ONLY = PATH | HAZARD.pathUnresolved;
const STREAM = 'php.%stream';

function pathText(call: LibraryCall): string {
  return flatten(unfold(call.run, valueAt(call, 0) ?? UNKNOWN).readings[0] ?? []).text;
}

const isAddress = (call: LibraryCall) => /^(?:https?|ftps?):\/\//i.test(pathText(call));
/** A helper that moves any file is not where an upload's type is judged. */
const namesUpload = ({ args: [from] }: LibraryCall) =>
  from?.value === UPLOADED && isExpression(from.at) && /\bte?mp\b/.test(wordsIn(from.at));
const readsBody = (call: LibraryCall) => stringAt(call, 0) === 'php://input' || valueAt(call, 0) === UPLOADED;
const writesReply = (call: LibraryCall) => stringAt(call, 0) === 'php://output';

function requestBody(call: LibraryCall): Value {
  const isUpload = valueAt(call, 0) === UPLOADED;
  return unknownWith(isUpload ? readSource(call.run, 'text', call.at) : readSource(call.run, 'data', call.at, 'body'));
}

/** The document that a parser reads from the file at the first argument, if the client sent it. */
export function sentDocument(call: LibraryCall): Operand | undefined {
  return readsBody(call) ? { value: requestBody(call), at: call.args[0]?.at ?? call.at } : undefined;
}

/** The fixed name of a file in which requests may leave text for one another. */
function fileName(call: LibraryCall): string | undefined {
  return /(?:^|\/)([\w.-]+\.(?:txt|html?|log|dat))$/.exec(pathText(call))?.[1];
}

/** What is read back may hold the program's own markup too, so no fix escapes it. */
function keptText(call: LibraryCall): Value | undefined {
  const name = fileName(call);
  if (name === undefined || !storedKeys(call.run, 'files').includes(name)) return undefined;
  return derivedFrom(call.run, call.at, [readStored(call, 'files', name)], { opaque: true });
}

function keepText({ run, args }: LibraryCall, name: string | undefined): undefined {
  const live = liveHazards(args[1]?.value.taint, run.state.known);
  if (name !== undefined && (live & HAZARD.htmlText) !== 0) noteStored(run, 'files', name, live & HTML);
}

function toReply(isReply: (call: LibraryCall) => boolean): SinkModel[] {
  return pageSinks((call) => (isReply(call) ? call.args[1] : undefined)).filter(({ weakness }) => weakness === 'xss');
}

/** Whether the code speaks of the value as an address, although it could name a file as well. */
function isCalledAddress(call: LibraryCall): boolean {
  const at = call.args[0]?.at;
  return at !== undefined && isExpression(at) && /\b(?:url|uri|link|endpoint|host|feed)\b/.test(wordsIn(at));
}

/** These functions open addresses as well as files. One flaw is one finding, so it is one or the other. */
const isRemote = (call: LibraryCall) => isAddress(call) || (pathText(call).startsWith(HOLE) && isCalledAddress(call));
export const OPENS: readonly SinkModel[] = [
  { ...pathSink(0, 'filename'), when: (call) => !isRemote(call) },
  { weakness: 'ssrf', at: [0, 'filename'], when: isRemote },
];

function pathInfo(call: LibraryCall): Value {
  const name = escaped(call, NAME_ONLY);
  const only = stringAt(call, 1);
  if (only !== undefined) return only === 'PATHINFO_DIRNAME' ? enclosingFolder(call) : name;
  return mapOf(Object.entries({ dirname: enclosingFolder(call), basename: name, filename: name, extension: name }));
}

/** A fixed name, or one that can be guessed, in the folder that all users share. */
const TEMPORARY_FILE: SinkModel = {
  weakness: 'unsafe-temp-file',
  when: (call) => /^\/(?:var\/)?tmp\/[^/]+$/.test(stringAt(call, 0) ?? ''),
  safe: (call) => call.method === 'fopen' && !/^[wac]/.test(stringAt(call, 1) ?? ''),
};

export const files: Models = {
  ...flags('PATHINFO_DIRNAME PATHINFO_BASENAME PATHINFO_EXTENSION PATHINFO_FILENAME'),
  'php.{file_get_contents,file}': {
    sinks: OPENS,
    evaluate: (call) => (readsBody(call) ? requestBody(call) : (keptText(call) ?? localText(call))),
  },
  'php.{fopen,gzopen,bzopen}': {
    sinks: [...OPENS, TEMPORARY_FILE],
    evaluate(call) {
      if (readsBody(call)) return objectOf(call, STREAM, { body: requestBody(call) });
      if (writesReply(call)) return objectOf(call, STREAM, { reply: valueAt(call, 0) });
      const name = fileName(call);
      if (name !== undefined) return objectOf(call, STREAM, { name: constantOf(name), body: keptText(call) });
      return pathText(call).endsWith('.php') ? objectOf(call, STREAM, { script: valueAt(call, 0) }) : UNKNOWN;
    },
  },
  [STREAM]: {},
  'php.{fread,fgets,fgetc,fgetcsv,fscanf,stream_get_contents,stream_get_line}': {
    evaluate: (call) => derivedFrom(call.run, call.at, [remembered(valueAt(call, 0), 'body') ?? localText(call)], {}),
  },
  'php.{readfile,readgzfile,getimagesize,imagecreatefromjpeg,imagecreatefrompng,imagecreatefromgif,imagecreatefromwebp,get_meta_tags}':
    {
      sinks: OPENS,
    },
  'php.{imagepng,imagejpeg,imagegif,imagewebp}': { sinks: [pathSink(1)] },
  'php.error_log': { sinks: [{ ...pathSink(2), when: (call) => primitiveIn(valueAt(call, 1)) === 3 }] },
  'php.file_put_contents': {
    evaluate: (call) => keepText(call, fileName(call)),
    sinks: [
      ...toReply(writesReply),
      pathSink(0, 'filename'),
      TEMPORARY_FILE,
      { weakness: 'code-injection', at: [1], when: (call) => pathText(call).endsWith('.php') },
    ],
  },
  'php.{unlink,rmdir,mkdir,touch,chmod,chown,chgrp,opendir,scandir,dir,glob,chdir,readlink,parse_ini_file}': {
    sinks: [pathSink(0)],
  },
  'php.{highlight_file,show_source,php_strip_whitespace}': { sinks: [pathSink(0)] },
  '{SplFileObject,DirectoryIterator,RecursiveDirectoryIterator,FilesystemIterator}': { sinks: [pathSink(0)] },
  'php.{copy,rename,link,symlink}': { sinks: [pathSink(0), pathSink(1)] },
  'php.{copy,rename}': { sinks: [{ ...savesUpload([1]), when: namesUpload }] },
  'php.move_uploaded_file': { sinks: [pathSink(1, 'to'), savesUpload([1, 'to'])], scalar: true },
  'php.{file_exists,is_file,is_dir,is_link,is_readable,is_writable,is_uploaded_file,filesize,filemtime,fileperms}': {
    scalar: true,
  },
  'php.{fwrite,fputs,fclose,feof,mime_content_type,finfo_file,md5_file,sha1_file,hash_file}': { passes: [] },
  'php.{fwrite,fputs}': {
    evaluate: (call) => keepText(call, stringIn(remembered(valueAt(call, 0), 'name'))),
    sinks: [
      ...toReply((call) => remembered(valueAt(call, 0), 'reply') !== undefined),
      { weakness: 'code-injection', at: [1], when: (call) => remembered(valueAt(call, 0), 'script') !== undefined },
    ],
  },
  'php.{tempnam,tmpfile}': { sinks: [{ weakness: 'unsafe-temp-file', safe: true }] },
  'php.sys_get_temp_dir': { evaluate: () => constantOf('/tmp', true) },

  'php.basename': { evaluate: (call) => escaped(call, NAME_ONLY | URL_HOST) },
  'php.dirname': { evaluate: enclosingFolder },
  'php.pathinfo': { evaluate: pathInfo },
  'php.realpath': {
    evaluate(call) {
      const path = valueAt(call, 0) ?? UNKNOWN;
      // A path that the program builds keeps its parts, so that its folder can be seen.
      if (path.kind === 'text') return without(path, HAZARD.pathUnresolved);
      return derivedFrom(call.run, call.at, [path], { clears: HAZARD.pathUnresolved, vouches: PATH });
    },
  },

  ZipArchive: { returns: 'ZipArchive' },
  'ZipArchive.{open,addFile,extractTo}': { sinks: [pathSink(0)] },
  '{ZipArchive.getNameIndex,ZipArchive.statIndex,php.zip_entry_name}': { returnsSource: 'archiveEntry' },
};
