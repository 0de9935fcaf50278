import { reportLines } from '../../shared/phone-test.ts';
import { FAILED } from '../exit.ts';
import { said } from '../session.ts';
import type { Subcommand } from '../subcommand.ts';
import { showStatus } from '../terminal.ts';

export function addDoctor(program: Subcommand): void {
  program
    .command('doctor')
    .description('try what Albumen relies on, on generated files, and print a report fit for a bug tracker')
    .onService('write', async (call) => {
      showStatus('Testing the phone…');
      const report = await call('phones.testChosen');
      if (!report.passed) process.exitCode = FAILED;
      return said(report, ...reportLines(report));
    });
}
