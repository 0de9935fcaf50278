import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { add } from '../library/steps.ts';
import { mountDisk, scratch } from '../support/scratch.ts';
import { connect, standIn } from './connect.ts';

test('a full disk under the local database ends a run with one message', async (context) => {
  const stateDir = scratch();
  mountDisk(context, stateDir, 2);
  const immich = await standIn(2);
  const library = await connect(immich, { stateDir });
  const photo = await add(library, 'one');
  expect(() => writeFileSync(join(stateDir, 'filler'), Buffer.alloc(3_000_000))).toThrow('ENOSPC');
  const pin = { phoneId: 'phone', path: 'a.jpg', previewSha256: '0'.repeat(64), previewSize: 1 };
  immich.store.add('new.jpg', 'from another phone');
  const writes = library.pin(photo.versionId, pin, { live: true }).then(() => library.changes(null));
  await expect(writes).rejects.toMatchObject({
    code: 'home-unavailable',
    message: expect.stringContaining('is full'),
  });
});
