import { expect, test } from 'vitest';
import { start } from '../support/cli.ts';
import { throughWindow } from '../support/command-window.ts';
import { backedUpFolder } from './fixtures.ts';

const TRACE = `import { registerHooks } from 'node:module';
registerHooks({ load: (url, context, next) => (console.error(url), next(url, context)) });`;

const SLOW = ['@aws-sdk', 'fastify', 'pg', 'undici', 'sharp', 'exifreader', 'mediabunny', '@devicefarmer'];

test('a command loads no slow package that it does not use', async () => {
  const { cli } = await backedUpFolder({ 'a.jpg': 'a' });
  async function packagesOf(...args) {
    const [node, ...words] = cli.words(...args);
    const trace = ['--import', `data:text/javascript,${encodeURIComponent(TRACE)}`];
    const { code, stderr } = await start(node, [...trace, ...words], cli.env).ended;
    expect(code).toBe(0);
    return [...new Set(stderr.match(/(?<=node_modules\/)[^/]+/g))].sort();
  }

  expect(await packagesOf('--help')).toEqual([]);
  const listing = await packagesOf('photos');
  expect(listing.includes('better-sqlite3')).toBe(!throughWindow);
  expect(listing.filter((name) => SLOW.includes(name))).toEqual([]);
});
