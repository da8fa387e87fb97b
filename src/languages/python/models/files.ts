import { PATH } from '../../../analysis/hazards.ts';
import { startsWith } from '../../../analysis/library/checks.ts';
import type { LibraryCall, Models } from '../../../analysis/library/model.ts';
import { receiverOf } from '../../../analysis/library/operands.ts';
import { BASE_NAME, enclosingFolder, joinedPath, pathSink, relativePath } from '../../../analysis/library/paths.ts';
import { derivedFrom } from '../../../analysis/solver/library-calls.ts';
import { assume, provedBy } from '../../../analysis/solver/state.ts';

const PATH_OBJECT = 'pathlib.Path';
const joinObjects = joinedPath({ restarts: true, type: PATH_OBJECT });

/** Throws unless the path is inside the folder. */
function relativeTo(call: LibraryCall) {
  assume(call.run.state, provedBy(startsWith(call), true));
  return derivedFrom(call.run, call.at, [receiverOf(call)], {});
}

export const files: Models = {
  '{builtins,io,codecs,os,gzip,bz2,aiofiles}.open': { sinks: [pathSink(0, 'file', 'filename')] },
  'os.{remove,unlink,rmdir,removedirs,mkdir,makedirs,listdir,scandir,walk,chmod,chown,stat}': {
    sinks: [pathSink(0, 'path')],
  },
  'os.path.{exists,isfile,isdir,getsize}': { sinks: [pathSink(0)] },
  '{os.rename,os.replace,shutil.copy,shutil.copy2,shutil.copyfile,shutil.copytree,shutil.move}': {
    sinks: [pathSink(0, 'src'), pathSink(1, 'dst')],
  },
  'shutil.rmtree': { sinks: [pathSink(0, 'path')] },

  '{os,os.path}.sep': { constant: '/' },
  'os.pardir': { constant: '..' },
  'os.path.join': { evaluate: joinedPath({ restarts: true }) },
  'os.path.{abspath,realpath,normpath}': { evaluate: joinedPath({ restarts: true, normalises: true }) },
  '{os.path.expanduser,os.fspath}': { evaluate: joinedPath({ restarts: true }) },
  'os.path.basename': BASE_NAME,
  'os.path.{dirname,commonpath,commonprefix}': { evaluate: enclosingFolder },
  'os.path.relpath': { evaluate: relativePath },
  'os.path.{splitext,split}': { clears: 0 },
  posixpath: { like: 'os.path' },
  'werkzeug.utils.secure_filename': { clears: ~0 },
  '{werkzeug.utils,werkzeug.security,flask,django.utils._os}.safe_join': { clears: PATH },

  [PATH_OBJECT]: { evaluate: joinObjects },
  'pathlib.{PurePath,PosixPath,PurePosixPath}': { like: PATH_OBJECT },
  'pathlib.Path.{/,joinpath,absolute,expanduser,with_suffix,with_name}': { evaluate: joinObjects },
  'pathlib.Path.resolve': { evaluate: joinedPath({ restarts: true, normalises: true, type: PATH_OBJECT }) },
  'pathlib.Path.{cwd,home}': { returns: PATH_OBJECT },
  'pathlib.Path.parent': { type: PATH_OBJECT },
  'pathlib.Path.parents.[]': { type: PATH_OBJECT },
  'pathlib.Path.{name,stem,suffix}': { clears: PATH },
  'pathlib.Path.is_relative_to': { evaluate: startsWith },
  'pathlib.Path.relative_to': { evaluate: relativeTo },
  'pathlib.Path.{open,read_text,read_bytes,write_text,write_bytes,unlink,rmdir,mkdir,touch,iterdir,exists,is_file,is_dir,stat}':
    {
      sinks: [pathSink('receiver')],
    },
  'pathlib.Path.{rename,replace}': { sinks: [pathSink('receiver'), pathSink(0)] },
  // Text is never divided, so whatever stands on the left is a path.
  '*./': { evaluate: joinObjects },
};
