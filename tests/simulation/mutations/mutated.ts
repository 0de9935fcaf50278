import { readFileSync } from 'node:fs';
import { registerHooks, stripTypeScriptTypes } from 'node:module';
import { createInterface } from 'node:readline';
import { MUTATIONS } from './mutations.ts';

// For each line of input, [breach, first, last] as JSON, prints the first seed whose history is a violation.
// Each mutation gets its own copy of the project's modules, told apart by a query. Packages are loaded once.

const isOwn = (url: URL) => url.pathname.endsWith('.ts') && !url.pathname.includes('/node_modules/');
const stripped = new Map<string, string>();

registerHooks({
  resolve(specifier, context, next) {
    if (!specifier.startsWith('.')) return next(specifier, context);
    const url = new URL(specifier, context.parentURL);
    if (!isOwn(url)) return next(specifier, context);
    url.search ||= new URL(context.parentURL).search;
    return { url: url.href, shortCircuit: true };
  },
  load(href, context, next) {
    const url = new URL(href);
    if (!isOwn(url) || !url.search) return next(href, context);
    let source = readFileSync(url, 'utf8');
    for (const [file, text, replacement] of MUTATIONS[url.search.slice(1)].edits) {
      if (url.pathname.endsWith(`/src/${file}`)) source = source.replace(text, replacement);
    }
    if (!stripped.has(source)) stripped.set(source, stripTypeScriptTypes(source));
    return { format: 'module', source: stripped.get(source), shortCircuit: true };
  },
});

async function search(breach: string, first: number, last: number) {
  const mutation = MUTATIONS.findIndex((each) => each.breach === breach);
  const { generateHistory, generateMtpHistory } = await import(`../history.ts?${mutation}`);
  const { simulate } = await import(`../simulate.ts?${mutation}`);
  const generate = MUTATIONS[mutation].overMtp ? generateMtpHistory : generateHistory;
  for (let seed = first; seed <= last; seed++) {
    const violation = await simulate(generate(seed));
    // A mutation that merely makes the code throw has shown nothing about the oracle.
    if (violation && !/^(The app threw|A job crashed)/.test(violation)) return { seed, violation };
  }
  return null;
}

for await (const line of createInterface(process.stdin)) {
  console.log(JSON.stringify(await search(...JSON.parse(line))));
}
