import { expect, test } from 'vitest';
import { snapshotOf } from '../../../test/sources.ts';
import { scanSnapshot } from '../scan.ts';

const INCLUDER = '<c:import url="tip.jsp"><c:param name="topic" value="a"/></c:import>';
const redirect = (from) => `<?php header('Location: ' . $_SERVER['${from}']);`;
const cors = (allows) =>
  `<?php header('Access-Control-Allow-Origin: *'); header('Access-Control-Allow-Credentials: ${allows}');`;
const NO_TLS = 'import requests\nrequests.get(url, verify=False)\n';
const PASSWORD = "<?php return ['password' => 'w1nter-boots'];";
const rails = (body) => ({
  'app/controllers/a_controller.rb': `class AController < ApplicationController\n${body}\nend\n`,
});
const NO_CSRF = 'skip_before_action :verify_authenticity_token';
const loads = (then) => rails(`def show\nkind = params[:kind].constantize\n${then}\nend`);
const fetches = (check) => ({ 'a.php': `<?php $url = $_GET['url']; ${check} curl_init($url);` });
const LOGS_IN =
  'import hashlib\ndef log_in(password):\n    send("https://files.invalid", hashlib.md5(password.encode()))\n';
const shortens = (then) => ({
  'a.js': `function hash(password) {\npassword = require('crypto').createHash('sha512').update(password).digest();\n}\n${then}`,
});
const logs = (text) => ({ 'a.py': `import logging\ndef start(password):\n    logging.info("${text} %s", password)\n` });

const verifies = (imported) => ({
  'a.py': `import ${imported}, hashlib\ndef verify_legacy(password):\n    return hashlib.sha1(password.encode())\n`,
});

const SHOWS_ERRORS = "<?php ini_set('display_errors', 1);";
const hashes = (name) => ({ 'a.php': `<?php ${name} = md5($_POST['text']);` });
const shows = (markup) => ({ 'a.php': `${markup}<?= $password ?>">` });
const saves = (head) => ({ 'a.php': `<?php file_put_contents('data.php', '${head}' . $_POST['text']);` });
const sorts = (name) => ({
  'a.php': `<?php function ${name}($text) { return preg_replace('/;/', '', $text); }
mysql_query('SELECT * FROM items ORDER BY ' . ${name}($_GET['order']));`,
});

const checks = (name) => ({
  'a.php': `<?php function ${name}($key, $all, $form) { if (!preg_match($form, $all[$key])) stop(); }
${name}('id', $_GET, ID_FORM); mysql_query('SELECT * FROM items WHERE id = ' . $_GET['id']);`,
});
const escapesAll = (condition) => ({
  'start.php': "<?php $_GET = array_map('addslashes', $_GET);",
  'a.php': `<?php $name = $_GET['name']; mysql_query('SELECT * FROM items WHERE ' . ${condition});`,
});
const rereads = (helper) => ({
  [helper]: '<?php function row($result) { return mysql_fetch_assoc($result); }',
  'a.php': `<?php $town = mysql_real_escape_string($_POST['town']); mysql_query("UPDATE users SET town = '$town'");`,
  'b.php': `<?php $user = row(mysql_query('SELECT town FROM users')); mysql_query("SELECT * FROM shops WHERE town = '{$user['town']}'");`,
});
const seeds = (email) => ({ 'db/seeds.rb': `User.new(email: '${email}', password: 'w1nter-boots')` });

const accesses = (name) => ({
  'a.php': `<?php function request_var($name) { return $_GET[$name]; }
${name}('id'); echo '<p>' . request_var('id');`,
});
const compares = (then) => ({
  'a.js': `require('express')().post('/', (req) => {\nif (req.body.password === 'w1nter-boots')\n${then};\n});`,
});
const guarded = (test) => ({ 'a.py': `if ${test}:\n    password = 'w1nter-boots'\n` });

const PERMITS = 'def create\nUser.new(params.require(:user).permit(:name, :admin))\nend';
const USER = { 'app/models/user.rb': 'class User < ApplicationRecord\nend\n' };

test.each([
  [
    'an administrator’s form',
    { ...USER, ...rails(`before_action :require_admin\n${PERMITS}`) },
    { ...USER, ...rails(PERMITS) },
  ],
  ['a controller without a session', rails(`${NO_CSRF}\nskip_before_action :authenticate_user!`), rails(NO_CSRF)],
  ['a class whose kind is checked', loads('return unless kind < Report'), loads('kind.new')],
  [
    'an address that is checked',
    fetches('if (!filter_var($ip, FILTER_VALIDATE_IP, FILTER_FLAG_NO_PRIV_RANGE)) exit;'),
    fetches(''),
  ],
  ['a client’s hash', { 'plugins/files.py': LOGS_IN }, { 'accounts/files.py': LOGS_IN }],
  ['a hash before a slow one', shortens('const save = (text) => bcrypt.hash(text);'), shortens('')],
  ['a check of old passwords', verifies('argon2'), verifies('os')],
  ['settings for development', { 'config/development.php': SHOWS_ERRORS }, { 'config/site.php': SHOWS_ERRORS }],
  ['a hash that tells of a change', hashes('$old_copy'), hashes('$old_token')],
  ['a password in its own field', shows('<input name="password" value="'), shows('<td title="')],
  ['a data file that cannot be run', saves('<?php exit; ?>'), saves('<?php ')],
  ['a sort order that is checked', sorts('escape_order_by'), sorts('order_by')],
  ['a field that is checked by its name', checks('check_input'), checks('note_input')],
  ['quoted text in a program that escapes all input', escapesAll(`"name = '$name'"`), escapesAll('"id = $name"')],
  ['the part of a request that is escaped', escapesAll(`"name = '$name'"`), escapesAll(`"name = '{$_POST['name']}'"`)],
  ['a row from a shared helper', rereads('inc/database.php'), rereads('inc/profile.php')],
  ['a sample account', seeds('ann@example.com'), seeds('ann@shop.invalid')],
  ['a field that another accessor checks', accesses('filter_request_var'), accesses('log_request_var')],
  ['a password that is refused', compares("throw new Error('Too weak')"), compares('signIn()')],
  ['a password for a run of tests', guarded('settings.TESTING'), guarded('settings.FALLBACK')],
  ['a first password', logs('Generated'), logs('Got')],
  ['a password for tests', { 'tools/test-load.php': PASSWORD }, { 'tools/backup.php': PASSWORD }],
  ['a redirect to the referrer', { 'a.php': redirect('HTTP_REFERER') }, { 'a.php': redirect('HTTP_X_NEXT') }],
  ['CORS without credentials', { 'a.php': cors(false) }, { 'a.php': cors(true) }],
  ['a developer’s script', { 'tools/a.py': NO_TLS }, { 'shop/a.py': NO_TLS }],
  ['a translation', { 'lang/fi.php': PASSWORD }, { 'config/db.php': PASSWORD }],
  [
    'a parameter of an included page',
    { 'WEB-INF/tip.jsp': '<p>${param.topic}</p>', 'WEB-INF/a.jsp': INCLUDER },
    { 'WEB-INF/tip.jsp': '<p>${param.other}</p>', 'WEB-INF/a.jsp': INCLUDER },
  ],
])('%s is held back, and its neighbour is not', async (_, doubtful, real) => {
  expect(await scanSnapshot(snapshotOf(doubtful))).toMatchObject({ findings: [], heldBack: 1 });
  expect(await scanSnapshot(snapshotOf(real))).toMatchObject({ findings: [{ confidence: 'high' }], heldBack: 0 });
});

test.each([
  ['a.cshtml', '@Html.Raw(HighlightWords(Model.Title, searchTerm))', '@Html.Raw(searchTerm)'],
  ['a.jsp', '<fmt:message key="top.search" var="search"/> ${search}', '${search}'],
])('a name alone does not count in %s when the page says more', async (path, doubtful, real) => {
  expect(await scanSnapshot(snapshotOf({ [path]: doubtful }))).toMatchObject({ findings: [], heldBack: 1 });
  expect(await scanSnapshot(snapshotOf({ [path]: real }))).toMatchObject({ findings: [{ confidence: 'medium' }] });
});
