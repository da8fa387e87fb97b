import { expect, test } from 'vitest';
import { snapshotOf } from '../../test/sources.ts';
import { discover } from './discover.ts';

const read = async (files) => (await discover(snapshotOf(files), [])).files.map(({ path }) => path);
const empty = (...paths) => Object.fromEntries(paths.map((path) => [path, '\n']));

test('a well-known library is left out only where libraries are kept', async () => {
  const own = ['lib/Mailer/Mailer.php', 'libs/smartypants/a.php', 'modules/tinymce/a.ts', 'static/app.deadbeef.js'];
  const copies = [
    'libs/PHPMailer/SMTP.php',
    'static/ckeditor-4.2/a.js',
    'Web/wwwroot/lib/a.js',
    'js/a.61517cade8.js',
    'TCPDF-main/tcpdf.php',
  ];
  expect(await read(empty(...own, ...copies))).toEqual(own);
});

test('a folder of Python packages is left out when the project pins several of them', async () => {
  const files = empty('app.py', 'lib/arrow/__init__.py', 'lib/helper.py', 'lib/mako/__init__.py', 'lib/six.py');
  expect(await read({ ...files, 'requirements.txt': 'arrow==1.3\r\nMako==1.3\r\nsix==1.16\r\n' })).toEqual(['app.py']);
  expect(await read({ ...files, 'requirements.txt': 'six==1.16\n' })).toHaveLength(5);
});

test('a banner with a library’s version leaves a file out, and one with a licence’s does not', async () => {
  const banner = (text) => `/**\n * @license ${text}\n */\n`;
  expect(await read({ 'a.js': banner('Widgets v1.2.3'), 'b.js': banner('GPL v3.0.0') })).toEqual(['b.js']);
});

test('a licence among the assets leaves out its folder’s scripts, and nothing that a server runs', async () => {
  const own = ['modules/shop/a.js', 'public/app.js', 'public/viewer/save.php'];
  const licences = ['modules/shop/LICENSE', 'public/LICENSE', 'public/viewer/LICENSE.md'];
  expect(await read(empty(...own, ...licences, 'public/viewer/web/a.js'))).toEqual(own);
});

test('a large bundle is left out only among the assets', async () => {
  const wrapped = (lines) =>
    `if (typeof define === 'function' && define.amd) define(make);\n${'draw();\n'.repeat(lines)}`;
  const files = { 'src/chart.js': wrapped(9000), 'static/chart.js': wrapped(9000), 'static/own.js': wrapped(90) };
  expect(await read(files)).toEqual(['src/chart.js', 'static/own.js']);
});

test('a framework that is unpacked into a project is known by a file of its own', async () => {
  const own = ['application/controllers/Shop.php', 'modules/system/Cron.php', 'public/js/app.js'];
  const copies = ['system/core/CodeIgniter.php', 'system/helpers/url_helper.php', 'public/js/libs/slider.js'];
  expect(await read(empty(...own, ...copies))).toEqual(own);
});
