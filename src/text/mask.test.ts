import fc from 'fast-check';
import { expect, test } from 'vitest';
import { maskSecrets } from './mask.ts';

const SECRET = 'Zq7hunter2Zq7hunter2Zq7';

test.each([
  'password = "§"',
  "const apiKey = '§';",
  "app.config['SECRET_KEY'] = b'§'",
  'DB_PASSWORD: str = "§"',
  '{ "client_secret": "§" }',
  "if (req.body.password === '§') {",
  "if ('§' == user.token) {",
  'if (password.equals("§")) {',
  "const secret = process.env.JWT_SECRET || '§';",
  'key = os.environ.get("SECRET_KEY", "§")',
  'connect(host="db", passwd="§")',
  'source.setPassword("§");',
  "app.keys = ['§'];",
  "jwt.sign({ id }, '§', { algorithm: 'HS256' })",
  'url = "postgres://app:§@db/app"',
  'dsn = "Server=db;Password=§;"',
  'send("ghp_§")',
  'send("Bearer §")',
  'pem("-----BEGIN RSA PRIVATE KEY-----§-----END RSA PRIVATE KEY-----")',
  'token = "§',
  'connect("host=db user=app password=§")',
  "session({ secret: ['', '§'] })",
  'requests.get(url, auth=("ann", "§"))',
  'smtp.login(user, "§")',
  'DriverManager.getConnection(url, user, "§");',
])('masks %s', (line) => {
  expect(maskSecrets(line.replace('§', SECRET))).toBe(line.replace('§', '*'.repeat(SECRET.length)));
});

test.each([
  `db.execute("SELECT 1 FROM users WHERE password = '" + password + "'")`,
  "password = request.form['password']",
  "const fields = ['password', 'email'];",
  'tokenizer = "words"',
  'url = f"postgres://app:{password}@db/app"',
  'login(password=password)',
  'sqlite3.connect("shop.db", isolation_level="DEFERRED")',
  "jwt.decode(request.args['token'], key, algorithms=['HS256'])",
])('leaves %s', (line) => {
  expect(maskSecrets(line)).toBe(line);
});

test('keeps the length of any line', () => {
  const part = fc.constantFrom('password', '=', '"', "'", '`', '\\', '://a:', '@', 'x', ' ', 'jwt.sign(', '😀');
  fc.assert(
    fc.property(fc.string({ unit: part, maxLength: 30 }), (line) => {
      expect(maskSecrets(line)).toHaveLength(line.length);
    }),
    { seed: 1 },
  );
});

test('hides the end of a line that is too long to read', () => {
  expect(maskSecrets(`"${'a'.repeat(20_000_000)}`).slice(-3)).toBe('***');
});
