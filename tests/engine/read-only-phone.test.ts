import { expect, test } from 'vitest';
import { CAMERA, hashesOf } from '../support/files.ts';
import { backedUp, picture } from './support/real.ts';
import { liveIn } from './support/world.ts';

const READS = ['listMedia', 'list', 'read', 'peek', 'hash', 'freeSpace', 'favourites', 'close'];

test('a phone that can only be read is backed up, and its space is not freed', async () => {
  const files = { 'a.jpg': await picture(1), 'b.jpg': await picture(2) };
  const { desk, phone } = await backedUp({ 'a.jpg': files['a.jpg'] });
  desk.phone = {
    info: phone.info,
    ...Object.fromEntries(READS.map((name) => [name, phone[name].bind(phone)])),
  };
  phone.put('b.jpg', files['b.jpg']);

  expect((await desk.sync()).jobs).toEqual({ 'upload b.jpg': 'copied' });
  expect(await liveIn(desk)).toEqual(hashesOf(files));

  const run = await desk.offload(CAMERA);
  expect(run.jobs).toEqual({ 'offload a.jpg': 'failed', 'offload b.jpg': 'failed' });
  expect(run.reasons['offload a.jpg']).toMatch(/can only be read/);
  expect(phone.contents()).toEqual(hashesOf(files));
  expect((await desk.photo('a.jpg')).versions[0].pins).toEqual([]);
});
