// Prints, as JSON, the first seed whose history is a violation under one mutation: mutated.ts BREACH FIRST LAST
import { registerHooks } from 'node:module';
import { MUTATIONS } from './mutations.ts';

const [breach, first, last] = process.argv.slice(2);
const { edits } = MUTATIONS.find((each) => each.breach === breach);

registerHooks({
  load(url, context, next) {
    const loaded = next(url, context);
    for (const [file, text, replacement] of edits) {
      if (url.endsWith(`/src/${file}`)) loaded.source = String(loaded.source).replace(text, replacement);
    }
    return loaded;
  },
});

const { generateHistory } = await import('../history.ts');
const { simulate } = await import('../simulate.ts');

for (let seed = Number(first); seed <= Number(last); seed++) {
  const violation = await simulate(generateHistory(seed));
  // A mutation that merely makes the code throw has shown nothing about the oracle.
  if (!violation || /^(The app threw|A job crashed)/.test(violation)) continue;
  console.log(JSON.stringify({ seed, violation }));
  break;
}
