import { spawnSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../../src/common/package-path.ts';
import { writeAt } from '../support/files.ts';
import { scratch } from '../support/scratch.ts';

/** From the top. Folders on one line may not import each other. */
const LAYERS = [
  ['renderer', 'preload', 'cli'],
  ['main/window'],
  ['main/ipc'],
  ['main/service'],
  ['main/phone', 'main/library'],
  ['main/sync'],
  ['main/db'],
  ['server'],
  ['store'],
  ['media'],
  ['common'],
  ['shared'],
];

/** Lints a project that has only these imports, and gives the files that a rule refuses. */
function refusedBy(rule: string, imports: [from: string, to: string][]) {
  const root = scratch();
  const config = JSON.parse(readFileSync(packagePath('biome.json'), 'utf8'));
  writeAt(root, 'biome.json', JSON.stringify({ ...config, vcs: { enabled: false } }));
  symlinkSync(packagePath('tsconfig.json'), join(root, 'tsconfig.json'));
  for (const [from, to] of imports) {
    const path = to.endsWith('.ts') ? relative(dirname(from), to).replace(/^(?!\.)/, './') : to;
    writeAt(
      root,
      `src/${from}`,
      `import type { Own as Other } from '${path}';\n\nexport type Own = Other[];\n`,
    );
  }
  const biome = [packagePath('node_modules/@biomejs/biome/bin/biome'), 'lint', '--reporter=github'];
  const { stdout } = spawnSync(process.execPath, [...biome, '--max-diagnostics=none'], { cwd: root });
  const findings = String(stdout).matchAll(
    new RegExp(`^::error title=[\\w/]+/${rule},file=.*?src/([^,]+)`, 'gm'),
  );
  return [...new Set(findings.map(([, file]) => file))].sort();
}

test('the linter refuses every import that runs upward or sideways, and none that runs down', () => {
  const folders = LAYERS.flatMap((layer, depth) => layer.map((folder) => ({ folder, depth })));
  const imports = folders.flatMap((from) =>
    folders.flatMap((to) => {
      const isInPage = ['renderer', 'preload'].includes(from.folder);
      const needsElectron = from.folder === 'cli' && to.folder === 'main/window';
      const isAllowed =
        from === to || (isInPage ? to.folder === 'shared' : from.depth < to.depth && !needsElectron);
      const name = `to-${to.folder.replace('/', '-')}.ts`;
      return ['', 'deeper/'].map((inner) => ({
        from: `${from.folder}/${inner}${name}`,
        to: `${to.folder}/target.ts`,
        isAllowed,
      }));
    }),
  );
  const refused = refusedBy(
    'noRestrictedImports',
    imports.map(({ from, to }) => [from, to]),
  );
  expect(refused).toEqual(imports.flatMap(({ from, isAllowed }) => (isAllowed ? [] : from)).sort());
});

test('the linter lets only the window import Electron', () => {
  const files = ['main/index.ts', ...LAYERS.flat().map((folder) => `${folder}/a.ts`)];
  const refused = refusedBy(
    'noRestrictedImports',
    files.map((file) => [file, 'electron']),
  );
  expect(files.filter((file) => !refused.includes(file))).toEqual([
    'main/index.ts',
    'preload/a.ts',
    'main/window/a.ts',
  ]);
});

test('the linter refuses a circle in any folder, even one of types', () => {
  const circles = LAYERS.flat().flatMap((folder): [string, string][] => [
    [`${folder}/a.ts`, `${folder}/b.ts`],
    [`${folder}/b.ts`, `${folder}/a.ts`],
  ]);
  expect(refusedBy('noImportCycles', circles)).toEqual(circles.map(([from]) => from).sort());
});
