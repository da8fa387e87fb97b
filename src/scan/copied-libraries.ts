import { groupBy } from '../model/group-by.ts';
import type { Snapshot } from '../model/snapshot.ts';

// Libraries that a project has copied into a folder that could as well hold its own code. A wrong guess would hide
// that code, so the folder must bear a library's name, a well-known one or one that the project says it depends on,
// or lie among the files for the browser with a licence of its own.

const SHELF = '(?:libs?|library|libraries|externals?|extern|ext|deps|includes?|inc)';
const ASSETS = '(?:static|assets|public|js|scripts|javascripts|plugins)';
const SERVER_LIBRARIES =
  'phpmailer|swiftmailer|simplepie|tcpdf|fpdf|mpdf|dompdf|htmlpurifier|smarty|adodb5?|phpexcel|phpspreadsheet|phpseclib|phpqrcode|getid3|sabre|guzzle';
const PAGE_LIBRARIES =
  'ckeditor|tiny_?mce|ueditor|kindeditor|codemirror|mathjax|pdf\\.?js|swagger-ui|layui|datatables|fullcalendar|jquery-ui|select2|summernote|highcharts|echarts';
/** These are often unpacked straight into a project, and no project gives a folder of its own such a name. */
const UNPACKED = '(?:phpmailer|tcpdf|fpdf|dompdf|phpqrcode)(?:-master|-main|[-_.]?\\d[\\d.]*)?';
const WELL_KNOWN = new RegExp(
  `(?:^|/)(?:${SHELF}/(?:${SERVER_LIBRARIES})|(?:${SHELF}|${ASSETS})/(?:${PAGE_LIBRARIES}))(?:[-_.]?v?\\d[\\d.]*)?/|(?:^|/)wwwroot/lib/|^${UNPACKED}/`,
  'i',
);
const ON_SHELF = new RegExp(`^((?:[^/]+/)?${SHELF}/)([\\w-]+)(?:/__init__)?\\.py$`);
const REQUIREMENTS = new RegExp(`^(?:requirements[\\w-]*|${SHELF}/(?:requirements|versions?|vendor))\\.txt$`);
const LICENCE_AMONG_ASSETS =
  /^((?:.*\/)?(?:static|public|wwwroot)\/.+\/)(?:LICEN[CS]E(?:\.(?:md|txt))?|\.?bower\.json)$/i;
/** A framework that is unpacked into a project is known by a file of its own. */
const FRAMEWORK =
  /^(.*\bsystem\/)(?:core\/)?CodeIgniter\.php$|^(.*\bThinkPHP\/)(?:ThinkPHP|base)\.php$|^(.*\bframework\/)YiiBase\.php$|^(.*\blib\/Cake\/)basics\.php$/i;
/** By custom, these hold only other people's scripts. */
const SHELF_AMONG_ASSETS = /(?:^|\/)(?:static|public|wwwroot)\/(?:[^/]+\/)?libs\/.*\.js$/;
const FOR_BROWSER = /\.(?:[cm]?js|html?)$/;
const MIN_PINNED = 3;

const packageName = (name: string) => name.toLowerCase().replaceAll('-', '_');

/** The folders that hold several of the Python packages which the project pins. The rest there came with them. */
async function pythonShelves(snapshot: Snapshot): Promise<string[]> {
  const lists = snapshot.files.filter(({ path }) => REQUIREMENTS.test(path)).map(({ path }) => path);
  if (lists.length === 0) return [];
  const text = [...(await snapshot.read(lists)).values()].join('\n');
  const pinned = new Set(text.match(/^[\w.-]+(?===)/gm)?.map(packageName));
  const copies = snapshot.files.flatMap(({ path }) => {
    const [, shelf, name = ''] = ON_SHELF.exec(path) ?? [];
    return shelf !== undefined && pinned.has(packageName(name)) ? [shelf] : [];
  });
  return [...groupBy(copies, (shelf) => shelf)].flatMap(([shelf, each]) => (each.length >= MIN_PINNED ? [shelf] : []));
}

/** Tells whether a file belongs to a copy of a library. */
export async function copiedLibraries(snapshot: Snapshot): Promise<(path: string) => boolean> {
  const frameworks = snapshot.files.flatMap(({ path }) => FRAMEWORK.exec(path)?.slice(1).find(Boolean) ?? []);
  const shelves = [...frameworks, ...(await pythonShelves(snapshot))];
  const licensed = snapshot.files.flatMap(({ path }) => LICENCE_AMONG_ASSETS.exec(path)?.[1] ?? []);
  return (path) => {
    const isIn = (folders: readonly string[]) => folders.some((folder) => path.startsWith(folder));
    const isKnown = WELL_KNOWN.test(path) || SHELF_AMONG_ASSETS.test(path);
    return isKnown || isIn(shelves) || (FOR_BROWSER.test(path) && isIn(licensed));
  };
}
