import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';
import type { Plugin } from 'vite';

const entries = {
  index: 'src/main/index.ts',
  'app-worker': 'src/main/ipc/worker.ts',
  cli: 'src/cli/main.ts',
  'archive-worker': 'src/store/archive/worker.ts',
  'mtp-worker': 'src/main/phone/mtp/worker.ts',
  'media-worker': 'src/media/worker.ts',
};

/** What every start needs: hundreds of small modules, which take most of a second to load one by one. */
const BUNDLED = [
  '@devicefarmer/adbkit',
  'async-mutex',
  'birpc',
  'commander',
  'dataloader',
  'drizzle-orm',
  'electron-log',
  'lru-cache',
  'minimatch',
  'p-limit',
  'p-map',
  'p-queue',
  'p-retry',
  'pretty-bytes',
  'range-parser',
  'which',
  'zod',
];

// The oldest runtimes Albumen runs on. `out/` is written over, not emptied: see scripts/build.mjs.
const node = { target: 'node22.18', emptyOutDir: false };
const chromium = { target: 'chrome146', emptyOutDir: false };

/** Every entry but the window's runs in a worker or under plain Node, where Electron cannot be imported. */
function electronOnlyInWindow(): Plugin {
  return {
    name: 'electron-only-in-window',
    generateBundle(_options, bundle) {
      const chunks = Object.values(bundle).filter((file) => file.type === 'chunk');
      const reached = new Set(
        chunks.filter((chunk) => chunk.isEntry && chunk.name !== 'index').map((chunk) => chunk.fileName),
      );
      for (const name of reached) {
        const chunk = chunks.find(({ fileName }) => fileName === name);
        if (!chunk) continue;
        const imports = [...chunk.imports, ...chunk.dynamicImports];
        if (imports.includes('electron')) this.error(`${name} imports Electron but runs under plain Node.`);
        for (const imported of imports) reached.add(imported);
      }
    },
  };
}

/** adbkit loads all of node-forge for adb's keys, which only the adb server handles here. */
function withoutAdbKeys(): Plugin {
  return {
    name: 'without-adb-keys',
    load: (id) => (id.endsWith('/adbkit/dist/src/adb/auth.js') ? 'module.exports = {};' : null),
  };
}

/** What one build has worked out and kept is not trusted by another. */
function sourceHash(): string {
  const names = readdirSync('src', { recursive: true, encoding: 'utf8' }).filter((name) =>
    name.endsWith('.ts'),
  );
  const hash = createHash('sha256').update(readFileSync('package.json'));
  for (const name of names.sort()) hash.update(readFileSync(join('src', name)));
  return hash.digest('hex');
}

export default defineConfig({
  main: {
    define: { SOURCE_HASH: JSON.stringify(sourceHash()) },
    plugins: [electronOnlyInWindow(), withoutAdbKeys()],
    build: {
      ...node,
      externalizeDeps: { exclude: BUNDLED },
      rolldownOptions: {
        input: entries,
        // Less text to read at each start. Names and lines stay, for stack traces.
        output: { comments: { legal: true, annotation: false, jsdoc: false } },
      },
    },
  },
  preload: {
    build: {
      ...node,
      // A sandboxed preload is one CommonJS file that can require nothing but Electron.
      externalizeDeps: false,
      rolldownOptions: {
        input: 'src/preload/index.ts',
        output: { format: 'cjs', entryFileNames: 'index.cjs' },
      },
    },
  },
  renderer: {
    plugins: [react()],
    // Inlined assets would need `data:` in the content security policy.
    build: { ...chromium, minify: true, assetsInlineLimit: 0, chunkSizeWarningLimit: 2000 },
  },
});
