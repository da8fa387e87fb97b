import type { Reporter, TestModule } from 'vitest/node';

/** Names each skipped test, and ends the run with one plain line. With `CI=true` any skip fails the run. */
export default class TallyReporter implements Reporter {
  onTestRunEnd(modules: readonly TestModule[], unhandled: readonly unknown[]): void {
    const tally = { passed: 0, failed: unhandled.length, skipped: 0 };
    for (const module of modules) {
      // A file that cannot load, or a failing hook, fails without any test of its own failing.
      tally.failed += [module, ...module.children.allSuites()].filter((suite) => suite.errors().length > 0).length;
      for (const test of module.children.allTests()) {
        const result = test.result();
        tally[result.state === 'pending' ? 'failed' : result.state]++;
        if (result.state === 'skipped')
          console.log(`skipped: ${test.fullName}${result.note ? ` (${result.note})` : ''}`);
      }
    }
    if (process.env.CI === 'true' && tally.skipped > 0) process.exitCode = 1;
    console.log(`${tally.passed} passed, ${tally.failed} failed, ${tally.skipped} skipped`);
  }
}
