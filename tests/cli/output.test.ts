import { describe, expect, test, vi } from 'vitest';
import { type Cli, outputOf, start } from '../support/cli.ts';
import { CAMERA } from '../support/files.ts';
import { backedUpFolder, linkedFolder } from './fixtures.ts';

function shellLine(cli: Cli, ...args: string[]) {
  return cli
    .words(...args)
    .map((word) => `'${word.replaceAll("'", `'\\''`)}'`)
    .join(' ');
}

describe.skipIf(process.platform === 'win32')('through a pipe', () => {
  test('control characters in a name are spelled out, and survive in JSON', async () => {
    const name = 'a\x1b[2J\x9b\u202e\n.jpg';
    const { cli } = await linkedFolder({ [name]: 'a' });
    expect(await cli.text('plan')).toContain('a\\u001b[2J\\u009b\\u202e\\u000a.jpg');
    const json = await cli.text('plan', '--json');
    expect(json).not.toContain('\x9b');
    expect(JSON.parse(json).actions[0].path).toBe(`${CAMERA}/${name}`);
  });

  test('long output arrives whole, and a reader that leaves early is no error', async () => {
    const names = Array.from({ length: 1000 }, (_, index) => `${'n'.repeat(100)}${index}.jpg`);
    const { cli } = await linkedFolder(Object.fromEntries(names.map((name) => [name, name])));
    const piped = (reader) => start('sh', ['-c', `${shellLine(cli, 'plan', '--json')} | ${reader}`], cli.env);

    expect(JSON.parse(await outputOf(piped('cat'))).actions).toHaveLength(names.length);
    expect(await piped('head -c 1').ended).toMatchObject({ stdout: '{', stderr: '' });
  });
});

describe.skipIf(process.platform !== 'linux')('on a terminal', () => {
  const onTerminal = (cli: Cli, ...args: string[]) =>
    start('script', ['--quiet', '--return', '--command', shellLine(cli, ...args), '/dev/null'], cli.env);

  test('apply shows its progress, which it never does elsewhere', async () => {
    const { cli, phone } = await linkedFolder({ 'a.jpg': 'a' });
    expect(await outputOf(onTerminal(cli, 'apply'))).toMatch(/0\/1 · .*B\/s/);
    phone.put('b.jpg', 'bb');
    expect(await cli.run('apply')).toMatchObject({ code: 0, stderr: '' });
  });

  test('emptying the trash asks first, unless told not to', async () => {
    const { cli } = await backedUpFolder({ 'a.jpg': 'a', 'b.jpg': 'bb' });
    const [a, b] = await cli.json('photos');
    async function answer(keys) {
      const asking = onTerminal(cli, 'trash', 'empty');
      await vi.waitUntil(() => asking.output.stdout.includes('[y/N]'), { timeout: 60_000 });
      asking.child.stdin.write(keys);
      return asking.ended;
    }

    await cli.text('trash', 'put', a.id);
    expect(await answer('\n')).toMatchObject({ code: 2 });
    expect(await answer('\x03')).toMatchObject({ code: 2 });
    expect(await answer('y\n')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('Deleted 1 version'),
    });

    await cli.text('trash', 'put', b.id);
    expect(await outputOf(onTerminal(cli, 'trash', 'empty', '--yes'))).toContain('Deleted 1 version');
  });
});
