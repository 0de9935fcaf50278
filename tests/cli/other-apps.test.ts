import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { samplePhoto } from '../../scripts/samples/photo.ts';
import { CAMERA, sha256 } from '../support/files.ts';
import { linkedFolder } from './fixtures.ts';

test('a folder that Syncthing shares is backed up, and freed only with a flag; plans give the notice', async () => {
  const original = await samplePhoto({ seed: 1, width: 1200, height: 900 });
  const { cli, phone } = await linkedFolder({ 'a.jpg': original });
  mkdirSync(join(phone.folder, 'DCIM/.stfolder'));
  await cli.text('settings', 'previewEdge', '640');
  await cli.text('link', CAMERA, '--mode', 'move', '--keep-days', '0');

  const held = await cli.run('apply');
  expect.soft(held).toMatchObject({ code: 0, stdout: expect.stringContaining('--include-watched') });
  expect.soft(held.stderr).toContain('Syncthing shares DCIM');
  expect.soft(phone.hash('a.jpg')).toBe(sha256(original));

  phone.put('b.jpg', Buffer.concat([original, Buffer.from('b')]));
  for (const words of [['plan'], ['offload', CAMERA, '--dry-run']])
    expect.soft((await cli.run(...words)).stderr).toMatch(/About freeing space:.*recently added/s);

  expect.soft(await cli.text('offload', CAMERA, '--dry-run')).toContain('needs --include-watched');
  expect.soft(await cli.text('offload', CAMERA, '--dry-run', '--include-watched')).not.toContain('needs');

  const { outcomes } = await cli.json('offload', CAMERA, '--include-watched');
  expect(outcomes).toMatchObject({ copied: { count: 1 }, freed: { count: 2 } });
});
