import { expect, test } from 'vitest';
import { CAMERA, hashesOf } from '../support/files.ts';
import { backedUp, picture } from './support/real.ts';
import { liveIn } from './support/world.ts';

const READS = ['listAll', 'list', 'spell', 'read', 'peek', 'hash', 'freeSpace', 'favourites', 'close'];

test('a phone that can only be read is backed up, and its space is not freed', async () => {
  const files = { 'a.jpg': await picture(1), 'b.jpg': await picture(2) };
  const { computer, phone } = await backedUp({ 'a.jpg': files['a.jpg'] });
  computer.phone = {
    info: phone.info,
    ...Object.fromEntries(READS.map((name) => [name, phone[name].bind(phone)])),
  };
  phone.put('b.jpg', files['b.jpg']);

  expect((await computer.sync()).jobs).toEqual({ 'upload b.jpg': 'copied' });
  expect(await liveIn(computer)).toEqual(hashesOf(files));

  const run = await computer.offload(CAMERA);
  expect(run.jobs).toEqual({ 'offload a.jpg': 'failed', 'offload b.jpg': 'failed' });
  expect(run.reasons['offload a.jpg']).toMatch(/can only be read/);
  expect(phone.contents()).toEqual(hashesOf(files));
  expect((await computer.photo('a.jpg')).versions[0].pins).toEqual([]);
});
