import type { Command } from 'commander';
import { explain } from '../shared/errors.ts';
import type { KindAnswers } from '../shared/ipc/commands.ts';
import { adviceFor } from '../shared/phone-advice.ts';
import { tellOfFolder } from './albums-folder.ts';
import { applyPlan, makePlan, wasInterrupted } from './applying.ts';
import { FAILED } from './exit.ts';
import { section } from './format.ts';
import { printAnswer, withSession } from './session.ts';
import { tell } from './terminal.ts';

/** Applies to one phone after another. One that fails does not stop the rest. */
export async function applyToAllPhones(command: Command, answers: KindAnswers): Promise<void> {
  const { ready, passedOver } = await withSession(command, 'write', async (call) => {
    tellOfFolder(await call('folder.takeIn', answers));
    return call('phones.toSync');
  });
  for (const { name, why, heldBy } of passedOver)
    tell([
      `Passed over ${name}: ${why === 'unlinked' ? 'No album is linked' : adviceFor(why, { heldBy }).title}.`,
    ]);
  const results: object[] = [];
  const lines: string[] = [];
  for (const { phoneId, name, ...chosen } of ready) {
    if (wasInterrupted()) break;
    tell([`${name}…`]);
    try {
      const { json, text } = await withSession(
        command,
        'write',
        async (call) => {
          await makePlan(call, { goal: 'sync', paths: [] });
          return applyPlan(call, answers);
        },
        chosen,
      );
      results.push({ phoneId, name, run: json, problem: null });
      lines.push(...section(`${name}:`, text()));
    } catch (error) {
      process.exitCode = FAILED;
      results.push({ phoneId, name, run: null, problem: explain(error) });
      lines.push(...section(`${name}:`, [`Failed: ${explain(error)}`]));
    }
  }
  if (wasInterrupted()) process.exitCode = FAILED;
  printAnswer(command, {
    json: results,
    text: () => (ready.length === 0 ? ['No phone with a linked album is ready.'] : lines),
  });
}
