// Runs every check, even after one fails, and ends with the total. `npm test` sets the machine up first.
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { endAs, run } from './setup/child.mjs';
import { onPath, root } from './setup/system.mjs';

const reports = mkdtempSync(join(tmpdir(), 'albumen-reports-'));
const reportOf = (name) => join(reports, `${name}.json`);
process.on('exit', () => rmSync(reports, { recursive: true, force: true }));

const CHECKS = [
  { name: 'lint', args: ['node_modules/@biomejs/biome/bin/biome', 'check', '.'] },
  { name: 'types', args: ['node_modules/typescript/bin/tsc'] },
  { name: 'build', args: ['scripts/build.mjs'] },
];

/** They run side by side, since each spends much of its time waiting. */
const SUITES = [
  {
    name: 'Vitest',
    args: [
      'node_modules/vitest/vitest.mjs',
      'run',
      '--reporter=default',
      '--reporter=json',
      `--outputFile=${reportOf('Vitest')}`,
    ],
    // It then starts a display of its own, where its windows cannot take the focus from Playwright's.
    env: onPath('Xvfb') ? { DISPLAY: undefined, WAYLAND_DISPLAY: undefined } : {},
    tally: (json) => ({
      passed: json.numPassedTests,
      failed: json.numFailedTests,
      skipped: json.numPendingTests,
    }),
  },
  {
    name: 'Playwright',
    args: ['node_modules/@playwright/test/cli.js', 'test', '--reporter=list,json'],
    env: { PLAYWRIGHT_JSON_OUTPUT_FILE: reportOf('Playwright') },
    tally: ({ stats }) => ({
      passed: stats.expected,
      failed: stats.unexpected + stats.flaky,
      skipped: stats.skipped,
    }),
  },
];

process.chdir(root);
const total = { passed: 0, failed: 0, skipped: 0 };
const failedSteps = [];

async function runStep({ name, args, env, tally }) {
  console.log(`\n== ${name}`);
  const report = reportOf(name);
  const ending = await run(process.execPath, args, env);
  if (ending.interrupted) endAs(ending);
  const counts = existsSync(report) ? tally(JSON.parse(readFileSync(report, 'utf8'))) : {};
  if (ending.code !== 0) {
    failedSteps.push(name);
    // A step can fail with no failed test: a lint error, or a test file that does not load.
    counts.failed ||= 1;
  }
  for (const key of Object.keys(total)) total[key] += counts[key] ?? 0;
}

for (const check of CHECKS) await runStep(check);
await Promise.all(SUITES.map(runStep));

console.log();
if (failedSteps.length > 0) console.log(`Failures in: ${failedSteps.join(', ')}`);
if (total.skipped > 0) console.log(`Skipped, for want of the phone rig or of sample files: ${total.skipped}`);
console.log(`${total.passed} passed, ${total.failed} failed`);
process.exitCode = total.failed > 0 ? 1 : 0;
