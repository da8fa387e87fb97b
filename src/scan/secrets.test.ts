import { expect, test } from 'vitest';
import { snapshotOf } from '../../test/sources.ts';
import { scanSnapshot } from './scan.ts';

test('a finding never repeats a hard-coded secret', async () => {
  const app = `import smtplib
from flask import request
USERS = {"ann": {"password": "first-s3cret"}}
connect(password="second-s3cret")
smtplib.SMTP("mail.example").login("ann", "third-s3cret")
def login():
    return request.form.get("password") == "fourth-s3cret"
`;
  const result = await scanSnapshot(snapshotOf({ 'app.py': app }));
  expect(result.findings.map(({ ruleId, line }) => `${line} ${ruleId}`)).toEqual(
    [3, 4, 5, 7].map((line) => `${line} hardcoded-password`),
  );
  expect(JSON.stringify(result)).not.toContain('s3cret');
});
