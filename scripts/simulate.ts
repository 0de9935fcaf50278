import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import { positive, wholeNumber } from '../src/cli/arguments.ts';
import { type Event, generateHistory, generateMtpHistory } from '../tests/simulation/history.ts';
import { shrink, simulate } from '../tests/simulation/simulate.ts';

const options = new Command('npm run simulate --')
  .description('Plays seeded random histories on the real engine, and checks that nothing is lost.')
  .option('--seeds <count>', 'how many histories', positive, 1000)
  .option('--from <seed>', 'the first seed', wholeNumber, 1)
  .option('--events <count>', 'events in each history', positive, 50)
  .option('--mtp', 'have the phones go between ADB and MTP')
  .option('--replay <file>', 'play the history in a JSON file instead')
  .option('--tally', 'print how often each thing happened')
  .parse()
  .opts();

async function report(label: string, history: Event[]): Promise<never> {
  const shrunk = await shrink(history);
  const violation = await simulate(shrunk, undefined, console.log);
  console.log(`\n${label}: ${violation}`);
  console.log('To replay it, save this and pass it to --replay:');
  console.log(`[\n${shrunk.map((event) => `  ${JSON.stringify(event)}`).join(',\n')}\n]`);
  process.exit(1);
}

if (options.replay) {
  const history: Event[] = JSON.parse(readFileSync(options.replay, 'utf8'));
  if (await simulate(history)) await report(options.replay, history);
  console.log('The history passed.');
} else {
  const tally = new Map<string, number>();
  for (let done = 0; done < options.seeds; done++) {
    const history = (options.mtp ? generateMtpHistory : generateHistory)(options.from + done, options.events);
    if (await simulate(history, tally)) await report(`Seed ${options.from + done}`, history);
    if ((done + 1) % 5000 === 0) console.error(`${done + 1} passed`);
  }
  if (options.tally) for (const what of [...tally.keys()].sort()) console.log(`${tally.get(what)}\t${what}`);
  console.log(`${options.seeds} histories of ${options.events} events passed.`);
}
