import { existsSync, globSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../../src/common/package-path.ts';

const find = (...patterns) => globSync(patterns, { cwd: packagePath('.') });
const read = (file) => readFileSync(packagePath(file), 'utf8');
const PAGES = find('*.md', 'docs/**/*.md');

const anchorsOf = (page) =>
  Array.from(read(page).matchAll(/^#+ (.*)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test('every link in the manual leads to a file or a heading, and the README leads to every page', () => {
  const broken = [];
  const inReadme = ['README.md'];
  for (const page of PAGES) {
    for (const [, path, anchor] of read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)) {
      const target = path ? join(dirname(page), path) : page;
      if (page === 'README.md') inReadme.push(target);
      if (!existsSync(packagePath(target)) || (anchor && !anchorsOf(target).includes(anchor)))
        broken.push(`${page}: ${path}#${anchor}`);
    }
  }
  expect(broken).toEqual([]);
  expect(PAGES.filter((page) => !inReadme.includes(page))).toEqual([]);
});

test('the guide names only buttons and screens that the window has', () => {
  const source = find('src/renderer/**/*.{ts,tsx}', 'src/shared/*.ts').map(read).join('\n');
  // Bold text that is a sentence, or a term being defined, is no label.
  const labels = find('docs/guide/*.md').flatMap((page) =>
    Array.from(read(page).matchAll(/\*\*([^*]+)\*\*/g), ([, text]) => text.replace(/\s+/g, ' ')).filter(
      (text) => /^[A-Z].*[^.]$/.test(text),
    ),
  );
  expect(labels.length).toBeGreaterThan(50);
  expect(labels.filter((label) => !source.includes(label))).toEqual([]);
});
