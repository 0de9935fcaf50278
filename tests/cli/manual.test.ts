import { globSync, readFileSync } from 'node:fs';
import type { Command } from 'commander';
import { expect, test } from 'vitest';
import { samplePhoto } from '../../scripts/samples/photo.ts';
import { program } from '../../src/cli/program.ts';
import { packagePath } from '../../src/common/package-path.ts';
import { onlyWithoutWindow } from '../support/command-window.ts';
import { sha256 } from '../support/files.ts';
import { linkedFolder } from './fixtures.ts';

const read = (page) => readFileSync(packagePath(page), 'utf8');
const everyPage = globSync(['README.md', 'docs/**/*.md'], { cwd: packagePath('.') })
  .map(read)
  .join('\n');

/** The words after `albumen`, wherever a line of a code block or a code span starts with it. */
const invocationsIn = (text) =>
  Array.from(text.matchAll(/(?:^|`)albumen ([^`#|\n]+)/gm), ([, line]) => line.trim().split(/ +/));

const descendants = (command: Command) => command.commands.flatMap((child) => [child, ...descendants(child)]);

onlyWithoutWindow('they run no command', () => {
  test('every command and option that the manual shows exists', () => {
    const invocations = invocationsIn(everyPage);
    expect(invocations.length).toBeGreaterThan(10);
    for (const words of invocations) {
      const path = [program];
      for (const word of words)
        path.push(...path.at(-1).commands.filter((command) => command.name() === word));
      const flags = ['--help', ...path.flatMap(({ options }) => options.map(({ long }) => long))];
      const shown = words.join(' ');
      if (/^[a-z]/.test(shown)) expect(path.length, shown).toBeGreaterThan(1);
      for (const flag of shown.match(/--[a-z-]+/g) ?? []) expect(flags, shown).toContain(flag);
    }
  });

  test('the manual names every command and option', () => {
    for (const command of descendants(program)) {
      const name = `${command.parent === program ? '' : `${command.parent.name()} `}${command.name()}`;
      for (const words of [name, ...command.options.map(({ long }) => long)])
        expect(everyPage.includes(words), `${words}, of ${name}`).toBe(true);
    }
  });
});

test('the first example of the command line runs as it is written', async () => {
  const original = await samplePhoto({ seed: 1 });
  const { cli, phone } = await linkedFolder({ 'a.jpg': original });
  await cli.text('settings', 'previewEdge', '640');
  const [, example] = /```sh\n(.*?)```/s.exec(read('docs/reference/command-line.md'));
  const isOriginal = [];
  for (const words of invocationsIn(example)) {
    await cli.text(...words);
    isOriginal.push(phone.hash('a.jpg') === sha256(original));
  }
  expect(isOriginal.slice(-3)).toEqual([true, false, true]);
});
