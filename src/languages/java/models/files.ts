import { HAZARD, PATH } from '../../../analysis/hazards.ts';
import { startsWith } from '../../../analysis/library/checks.ts';
import type { LibraryCall, Models, SinkModel } from '../../../analysis/library/model.ts';
import { onArgument, receiverOf, valueAt } from '../../../analysis/library/operands.ts';
import { BASE_NAME, enclosingFolder, joinedPath, pathSink, relativePath } from '../../../analysis/library/paths.ts';
import { asText } from '../../../analysis/library/strings.ts';
import { localText, READS_LOCALLY, READS_PROMPT } from '../../../analysis/library/local-input.ts';
import { writesUpload } from '../../../analysis/library/uploads.ts';
import { condition } from '../../../analysis/solver/comparisons.ts';
import { concatenate, stringified } from '../../../analysis/solver/strings.ts';
import { NOTHING_KNOWN, rulesOut } from '../../../analysis/solver/taint.ts';
import { constantOf, stringIn, UNKNOWN, type Value } from '../../../analysis/solver/values.ts';
import { sourceGetter, withContent } from './objects.ts';

const FILE = 'java.io.File';
const PATH_TYPE = 'java.nio.file.Path';
const FILES = 'java.nio.file.Files';
const COMMONS = 'org.apache.commons.io';

/** Joins the arguments alone: the receiver is a class, or a place that is not known. */
function made(type: string, restarts = false) {
  return (call: LibraryCall) => joinedPath({ type, restarts })({ ...call, receiver: undefined });
}

/** The receiver in another form. The arguments are options, not parts of the path. */
function converted(type: string | undefined, normalises = false) {
  return (call: LibraryCall): Value => {
    const whole = concatenate(call.run, call.at, [receiverOf(call)], {
      clears: normalises ? HAZARD.pathUnresolved : 0,
    });
    // The working folder, which a relative path is resolved against, is not known.
    const text = whole.kind === 'constant' ? constantOf(whole.value, true) : whole;
    return type ? withContent(call, type, text) : text;
  };
}

/** A fixed path's folder keeps its type, so that names can be resolved in it. */
function parentOf(type: string) {
  return (call: LibraryCall) => (receiverOf(call).taint ? enclosingFolder(call) : withContent(call, type, UNKNOWN));
}

function isFileObject(value: Value | undefined): boolean {
  return value?.kind === 'thing' && (value.api?.name === FILE || value.api?.name === PATH_TYPE);
}

function isStream(value: Value | undefined): boolean {
  return value?.kind === 'thing' && !isFileObject(value) && value.taint?.raw !== true;
}

/** For a first argument whose other forms are the data itself. */
const FILE_OBJECT: SinkModel = { ...pathSink(0), when: (call) => isFileObject(valueAt(call, 0)) };

/** For an argument that may also be a stream, whose data says nothing of where it is written. */
function pathIfFile(position: number): SinkModel {
  return {
    ...pathSink(position),
    when(call) {
      const value = valueAt(call, position);
      if (value?.kind === 'choice') return value.structured;
      return value?.kind === 'text' || isFileObject(value);
    },
  };
}

/** Without a folder of its own, the file is made in the shared one, where other users can read it. */
const SHARED_TEMPORARY_FILE: SinkModel = { weakness: 'unsafe-temp-file', safe: (call) => call.args.length > 2 };

const FIXED_TEMPORARY_NAME: SinkModel = {
  weakness: 'unsafe-temp-file',
  when: (call) => /^\/(?:var\/)?tmp\/./.test(stringIn(stringified(call.run, valueAt(call, 0) ?? UNKNOWN)) ?? ''),
};

export const files: Models = {
  [FILE]: { evaluate: made(FILE) },
  [`${FILE}.{separator,separatorChar}`]: { constant: '/' },
  [`${FILE}.{getPath,getAbsolutePath}`]: { evaluate: asText },
  [`{${FILE}.getAbsoluteFile,${PATH_TYPE}.toFile}`]: { evaluate: converted(FILE) },
  [`${FILE}.getCanonicalFile`]: { evaluate: converted(FILE, true) },
  [`${FILE}.getCanonicalPath`]: { evaluate: converted(undefined, true) },
  [`{${FILE}.toPath,${PATH_TYPE}.toAbsolutePath}`]: { evaluate: converted(PATH_TYPE) },
  [`{${FILE}.toURI,${PATH_TYPE}.toUri}`]: { evaluate: converted(undefined) },
  [`{${FILE}.getName,${PATH_TYPE}.getFileName}`]: BASE_NAME,
  [`${FILE}.getParent`]: { evaluate: enclosingFolder },
  [`${FILE}.getParentFile`]: { evaluate: parentOf(FILE) },
  [`${PATH_TYPE}.getParent`]: { evaluate: parentOf(PATH_TYPE) },
  [`${FILE}.{exists,isFile,isDirectory,delete,deleteOnExit,createNewFile,mkdir,mkdirs,list,listFiles,setReadable,setWritable,setExecutable}`]:
    { sinks: [pathSink('receiver')] },
  [`${FILE}.renameTo`]: { sinks: [pathSink('receiver'), pathSink(0)] },
  [`${FILE}.createTempFile`]: { returns: FILE, sinks: [SHARED_TEMPORARY_FILE] },
  'com.google.common.io.Files.createTempDir': { returns: FILE, sinks: [{ weakness: 'unsafe-temp-file' }] },

  [`{java.nio.file.Paths.get,${PATH_TYPE}.of,java.nio.file.FileSystem.getPath}`]: { evaluate: made(PATH_TYPE) },
  'java.nio.file.FileSystems.getDefault': { returns: 'java.nio.file.FileSystem' },
  [`${PATH_TYPE}.resolve`]: { evaluate: joinedPath({ type: PATH_TYPE, restarts: true }) },
  // The receiver is not the folder, and no expression stands for that.
  [`${PATH_TYPE}.resolveSibling`]: { returns: PATH_TYPE, passes: 'all' },
  [`{${PATH_TYPE},${FILE}}.isAbsolute`]: {
    evaluate: (call) => condition(NOTHING_KNOWN, rulesOut(receiverOf(call).taint, HAZARD.pathRoot)),
  },
  [`${PATH_TYPE}.{normalize,toRealPath}`]: { evaluate: converted(PATH_TYPE, true) },
  [`${PATH_TYPE}.startsWith`]: { evaluate: startsWith },
  [`${PATH_TYPE}.relativize`]: { evaluate: relativePath },

  '{java.io.{FileInputStream,FileReader,RandomAccessFile},java.util.zip.ZipFile,java.util.jar.JarFile,java.nio.channels.FileChannel.open}':
    { sinks: [pathSink(0)] },
  'java.io.{FileOutputStream,FileWriter}': { sinks: [pathSink(0), FIXED_TEMPORARY_NAME] },
  'java.io.{PrintWriter,PrintStream}': { sinks: [{ ...pathSink(0), when: (call) => !isStream(valueAt(call, 0)) }] },
  '{java.util.Scanner,javax.imageio.ImageIO.read}': {
    evaluate: (call) => (isFileObject(valueAt(call, 0)) ? localText(call) : undefined),
    passes: [0],
    sinks: [FILE_OBJECT],
  },
  [`${FILES}.{readAllBytes,readAllLines,readString,lines,write,writeString,newInputStream,newOutputStream,newBufferedReader,newBufferedWriter,newByteChannel,newDirectoryStream,list,walk,walkFileTree,delete,deleteIfExists,exists,createFile,createDirectory,createDirectories}`]:
    { sinks: [pathSink(0)] },
  [`{java.io.{FileInputStream,FileReader},${FILES}.{readAllBytes,readAllLines,readString,lines,newBufferedReader}}`]:
    READS_LOCALLY,
  'java.lang.System.{getenv,getProperty}': READS_LOCALLY,
  'java.lang.System.in': { source: 'typed' },
  'java.lang.System.console': READS_PROMPT,
  [`${FILES}.{copy,move}`]: { sinks: [pathIfFile(0), pathSink(1)] },
  [`${FILES}.{createTempFile,createTempDirectory}`]: {
    returns: PATH_TYPE,
    sinks: [{ weakness: 'unsafe-temp-file', safe: true }],
  },
  [`${COMMONS}.FileUtils.{readFileToString,readFileToByteArray,readLines,write,writeStringToFile,writeByteArrayToFile,writeLines,openInputStream,openOutputStream,forceDelete,deleteQuietly,deleteDirectory,cleanDirectory,forceMkdir,touch,listFiles}`]:
    { sinks: [pathSink(0)] },
  [`{${COMMONS}.FileUtils.{copyFile,copyDirectory,moveFile,copyFileToDirectory,copyInputStreamToFile,copyToFile,copyURLToFile},org.springframework.util.FileCopyUtils.copy}`]:
    { sinks: [pathIfFile(0), pathIfFile(1)] },
  'org.springframework.util.FileCopyUtils.copyToByteArray': { sinks: [pathIfFile(0)] },
  '{org.springframework.core.io.{FileSystemResource,PathResource,ClassPathResource,ResourceLoader.getResource},org.springframework.util.{FileSystemUtils.deleteRecursively,ResourceUtils.getFile}}':
    { sinks: [pathSink(0)] },
  'org.springframework.core.io.UrlResource': { sinks: [pathSink(0)] },
  'cn.hutool.core.io.FileUtil.{read{Bytes,String,Utf8String,Lines,Utf8Lines},get{Input,Output}Stream,del,touch,mkdir}':
    {
      sinks: [pathSink(0)],
    },
  'cn.hutool.core.io.FileUtil.write{Bytes,String,Utf8String,FromStream}': { sinks: [pathSink(1)] },
  '*.transferTo': { sinks: [pathIfFile(0), writesUpload([0])] },
  [`{java.io.FileOutputStream,${FILES}.write}`]: { sinks: [writesUpload([0])] },
  [`{${FILES}.copy,${COMMONS}.FileUtils.copyInputStreamToFile,org.springframework.util.FileCopyUtils.copy}`]: {
    sinks: [writesUpload([1])],
  },
  [`{${COMMONS}.FilenameUtils.{getName,getBaseName,getExtension},org.springframework.util.StringUtils.{getFilename,getFilenameExtension}}`]:
    BASE_NAME,
  [`${COMMONS}.FilenameUtils.normalize`]: { clears: HAZARD.pathUnresolved | (PATH & ~HAZARD.pathRoot) },
  [`${COMMONS}.FilenameUtils.concat`]: { evaluate: onArgument(0, joinedPath({ restarts: true, normalises: true })) },
  [`${COMMONS}.IOUtils.{toString,toByteArray,toInputStream,readLines}`]: { passes: [0] },

  'java.util.zip.ZipEntry.getName': sourceGetter('archiveEntry'),
  '{java.util.jar.JarEntry,org.apache.commons.compress.archivers.{ArchiveEntry,zip.ZipArchiveEntry,tar.TarArchiveEntry},org.apache.tools.{zip.ZipEntry,tar.TarEntry}}':
    { like: 'java.util.zip.ZipEntry' },
  '{java.util.zip.ZipInputStream.getNextEntry,java.util.jar.JarInputStream.getNextJarEntry}': {
    returns: 'java.util.zip.ZipEntry',
  },
};
