import { cpSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { packagePath } from '../../src/common/package-path.ts';
import { expectRefusal, start } from '../support/cli.ts';
import { scratch } from '../support/scratch.ts';

const AS_NODE_20 = "data:text/javascript,Object.defineProperty(process.versions,'node',{value:'20.0.0'})";

/** Runs the launcher as if on Node 20, in a copy of the package whose command line is `program`. */
function launch(program: string, { newerNode = true } = {}) {
  const dir = scratch();
  for (const part of ['bin', 'scripts/setup', 'package.json']) {
    cpSync(packagePath(part), join(dir, part), { recursive: true });
  }
  mkdirSync(join(dir, 'out/main'), { recursive: true });
  writeFileSync(join(dir, 'out/main/cli.js'), program);
  if (newerNode) {
    mkdirSync(join(dir, 'albumen/node-24/bin'), { recursive: true });
    symlinkSync(process.execPath, join(dir, 'albumen/node-24/bin/node'));
  }
  const args = ['--import', AS_NODE_20, join(dir, 'bin/albumen.mjs'), 'two words', '--json'];
  return start(process.execPath, args, { XDG_CACHE_HOME: dir, PATH: dir });
}

async function launchUntilReady(program: string) {
  const running = launch(program);
  await vi.waitUntil(() => running.output.stdout === 'ready\n', { timeout: 60_000 });
  return running;
}

describe.skipIf(process.platform === 'win32')('on too old a Node, the launcher', () => {
  test('passes arguments, output and the exit code through a newer one', async () => {
    const { ended } = launch(
      'console.log(JSON.stringify([process.versions.node, ...process.argv.slice(2)])); process.exit(2)',
    );
    const stdout = `${JSON.stringify([process.versions.node, 'two words', '--json'])}\n`;
    expect(await ended).toEqual({ code: 2, signal: null, stdout, stderr: '' });
  });

  test('passes a signal on, and waits for the answer to it', async () => {
    const { child, ended } = await launchUntilReady(
      "process.on('SIGINT', () => process.exit(7)); setInterval(() => {}, 1000); console.log('ready')",
    );
    child.kill('SIGINT');
    expect(await ended).toMatchObject({ code: 7 });
  });

  test('ends by the signal that ended the real process', async () => {
    expect(await launch("process.kill(process.pid, 'SIGTERM')").ended).toMatchObject({ signal: 'SIGTERM' });
  });

  test('takes the real process with it when killed, however busy that is', async () => {
    const { child, ended } = await launchUntilReady(
      "console.log('ready'); Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 30_000); console.log('survived')",
    );
    child.kill('SIGKILL');
    // `ended` waits for the output to close, which the real process holds open.
    expect(await ended).toMatchObject({ signal: 'SIGKILL', stdout: 'ready\n' });
  });

  test('says what to install when there is no newer one', async () => {
    expectRefusal(await launch('', { newerNode: false }).ended, 'Node.js 22.18 or later');
  });
});
