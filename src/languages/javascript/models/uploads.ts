import { HAZARD, PATH } from '../../../analysis/hazards.ts';
import { iterated } from '../../../analysis/library/collections.ts';
import { type ApiModel, fixedByHand, type LibraryCall, type Models } from '../../../analysis/library/model.ts';
import { optionOf } from '../../../analysis/library/operands.ts';
import { pathSink } from '../../../analysis/library/paths.ts';
import { wordsIn } from '../../../analysis/library/settings/surroundings.ts';
import { savesUpload, writesUpload } from '../../../analysis/library/uploads.ts';
import { registerHandler } from '../../../analysis/solver/handlers.ts';
import { UNKNOWN } from '../../../analysis/solver/values.ts';

/** One uploaded file, or a list or map of them, as multer, formidable and express-fileupload give it. */
export const UPLOAD = 'multer.File';

const ENTRY = 'tar-stream.Entry';
const ENTRIES = 'tar-stream.Entries';
const READER = 'tar-stream.Reader';

const collectionOf = (type: string, item: string): Models => ({
  [`${type}.[]`]: { type: item },
  [`${type}.forEach`]: { evaluate: iterated('each') },
  [`${type}.map`]: { evaluate: iterated('map') },
});
const emitsEntries: ApiModel = { returns: 'receiver', callback: [{ type: ENTRY }] };

/** Multer asks the program for a file's name and folder, and joins the answers as they are. */
function diskStorage(call: LibraryCall): undefined {
  const parameters = [{ type: 'express.Request' }, { type: UPLOAD }, { type: 'multer.%named' }];
  for (const option of ['filename', 'destination'])
    registerHandler(call.run, optionOf(call, option) ?? UNKNOWN, { parameters });
}

function hasFilter({ run }: LibraryCall): boolean {
  const body = run.program.modules.get(run.scope.path)?.body;
  return body !== undefined && /\bfile filter\b/.test(wordsIn(body));
}

export const uploads: Models = {
  ...collectionOf(UPLOAD, UPLOAD),
  [`${UPLOAD}.*`]: { type: UPLOAD },
  [`${UPLOAD}.{originalFilename,name,mimetype,buffer,data}`]: { source: 'text' },
  // Multer keeps only the last part of the name that the client sent.
  [`${UPLOAD}.originalname`]: { source: 'text', clears: PATH | HAZARD.pathUnresolved },
  'fs{,.promises,/promises}.{writeFile,writeFileSync,createWriteStream}': { sinks: [writesUpload([0])] },
  'fs{,.promises,/promises}.{rename,renameSync,copyFile,copyFileSync}': { sinks: [writesUpload([1])] },
  // The server chooses these.
  [`${UPLOAD}.{path,filepath,filename,newFilename,destination,tempFilePath,size,length}`]: {},
  [`${UPLOAD}.mv`]: { sinks: [pathSink(0), savesUpload([0])] },
  '{formidable,formidable.IncomingForm,formidable.formidable}': { returns: 'formidable.IncomingForm' },
  'multer.diskStorage': { evaluate: diskStorage },
  'multer.%named': {
    sinks: fixedByHand('A check that throws here would end the process, since Multer does not catch it.', [
      pathSink(1),
      { ...savesUpload([1]), when: (call) => !hasFilter(call) },
    ]),
  },
  'multiparty.Form': { like: 'formidable.IncomingForm' },
  'formidable.IncomingForm.parse': { callback: [undefined, { source: 'form' }, { type: UPLOAD }] },
  '{file-type,mime,mime-types,image-size}.*': { passes: [] },

  ...collectionOf(ENTRIES, ENTRY),
  [`${ENTRY}.{path,name,entryName}`]: { source: 'archiveEntry' },
  'adm-zip': { returns: 'adm-zip' },
  'adm-zip.getEntries': { returns: ENTRIES },
  'adm-zip.forEach': emitsEntries,
  '{unzipper.Parse,unzip.Parse,unzip-stream.Parse,tar-stream.extract}': { returns: READER },
  [`${READER}.on`]: emitsEntries,
  [`${READER}.[]`]: { type: ENTRY },
  'unzipper.Open.{file,buffer,url}': { returns: READER },
  [`${READER}.files`]: { type: ENTRIES },
  '*.pipe': {
    evaluate: ({ args: [to] }) => (to?.value.kind === 'thing' && to.value.api?.name === READER ? to.value : undefined),
  },
};
