import { grammarOf } from '../languages/registry.ts';

const TEST_FOLDER = /(?:^|\/)(?:tests?|specs?|__tests__|__mocks__|e2e|cypress|testdata|fixtures)\//i;
const TEST_CONTENT =
  /^\s*(?:(?:describe|it|test)(?:\.\w+)?[( ]['"`]|(?:async )?def test|func Test|@(?:Test|pytest)\b|\[(?:Fact|Test|Theory)\b)|\bTestCase\b/m;

/** A file among the tests that serves routes and tests nothing is an application, wherever it is kept. */
export function isTestCode(path: string, text: string, servesRoutes: boolean): boolean {
  const looksLikeTest = TEST_FOLDER.test(path) || grammarOf(path)?.language.tests.test(path) === true;
  return looksLikeTest && (!servesRoutes || TEST_CONTENT.test(text));
}
