import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { offloading } from '../../engine/support/computer.ts';
import { editOf, picture } from '../../engine/support/toy.ts';
import { MTIME } from '../../library/steps.ts';
import { CAMERA } from '../../support/files.ts';
import { scratch } from '../../support/scratch.ts';
import { emptyTrash, SERVERS } from '../accounts.ts';
import { accountWorld, RESTORE } from '../world.ts';

const IDENTIFIER = 'live-photo-1';

/** A real JPEG, from which Immich reads the identifier, that ends with a toy photo for the engine. */
async function stillOf(toy: Buffer) {
  const xmp = `<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
    <rdf:Description xmlns:apple="http://ns.apple.com/photos/" apple:ContentIdentifier="${IDENTIFIER}"/></rdf:RDF></x:xmpmeta>`;
  const plain = sharp({ create: { width: 16, height: 16, channels: 3, background: 'teal' } });
  return Buffer.concat([await plain.withXmp(xmp).jpeg().toBuffer(), toy]);
}

let made: Buffer | undefined;

function videoBytes() {
  if (made) return made;
  const path = join(scratch(), 'video.mov');
  const tags = [`com.apple.quicktime.content.identifier=${IDENTIFIER}`, `comment=${picture(2)}`];
  const args = '-v error -f lavfi -i color=size=16x16:duration=0.1 -c:v mjpeg -movflags use_metadata_tags';
  execFileSync('ffmpeg', [...args.split(' '), ...tags.flatMap((tag) => ['-metadata', tag]), path]);
  made = readFileSync(path);
  return made;
}

describe.for(SERVERS)('Immich %s', (server) => {
  /** Backed up and paired, with only a poster of the video left on the phone. */
  async function freed(optional = ['asset.update']) {
    const home = await accountWorld(server, 1, optional);
    const { account, phone, apply } = home;
    const [stillBytes, video] = [await stillOf(picture(3)), videoBytes()];
    phone.write(`${CAMERA}/live.jpg`, stillBytes, MTIME);
    phone.write(`${CAMERA}/live.mov`, video, MTIME + 1);
    await apply();
    await account.settle();
    const [still, videoId] = [await account.holding(stillBytes), await account.idOf(video)];
    expect(still.livePhotoVideoId).toBe(videoId);
    expect((await apply(offloading('live.mov'))).outcomes).toEqual({ 'live.mov': 'freed' });
    return { ...home, stillId: still.id, videoId, video };
  }

  test('the video outlives its still, which was deleted on the phone', async () => {
    const { account, phone, apply, plan, stillId, videoId, video, onPhone } = await freed();
    phone.delete(`${CAMERA}/live.jpg`);
    expect((await apply()).outcomes).toEqual({ 'live.jpg': 'updated' });
    expect((await account.asset(stillId)).isTrashed).toBe(true);
    await emptyTrash(account);
    expect([await account.albumsOf(videoId), (await plan()).warnings]).toEqual([['Camera'], []]);
    await apply(RESTORE);
    expect(onPhone('live.mov')).toEqual(video);
  });

  test.for([
    ['keeps', () => stillOf(editOf(3)), 'hidden'],
    ['drops', async () => editOf(3), 'timeline'],
  ] as const)(
    'it outlives a still replaced by an edit that %s the identifier',
    async ([, edit, visibility]) => {
      const { account, phone, apply, applyUnanswered, stillId, videoId } = await freed();
      phone.write(`${CAMERA}/live.jpg`, await edit());
      await applyUnanswered();
      await account.settle();
      await apply();
      expect((await account.asset(stillId)).isTrashed).toBe(true);
      await emptyTrash(account);
      expect(await account.asset(videoId)).toMatchObject({ isTrashed: false, visibility });
    },
  );

  test('with a key that cannot part the two, the still stays', async () => {
    const { account, phone, apply, stillId } = await freed([]);
    phone.delete(`${CAMERA}/live.jpg`);
    expect((await apply()).jobs['live.jpg']).toMatchObject({
      outcome: 'skipped',
      reason: expect.stringMatching(/would delete its video, live\.mov.*asset\.update/),
    });
    expect((await account.asset(stillId)).isTrashed).toBe(false);
  });

  test.for([[['asset.update']], [[]]])(
    'a still trashed in Immich makes the video a last copy, which a key with %j can restore',
    async ([optional]) => {
      const { account, engine, plan, stillId, videoId } = await freed(optional);
      await account.trash(stillId);
      expect((await plan()).warnings).toMatchObject([
        { kind: 'last-copy', message: expect.stringMatching(/\(live\.mov\).*for good on/) },
      ]);
      await engine.trash.restore((await engine.trash.lastCopies())[0].id);
      expect((await account.asset(stillId)).isTrashed).toBe(optional.length > 0);
      await emptyTrash(account);
      expect([(await account.asset(videoId)).isTrashed, (await plan()).warnings]).toEqual([false, []]);
    },
  );

  test('a video that was purged with its still is called lost', async () => {
    const { account, plan, stillId } = await freed();
    await account.trash(stillId);
    await emptyTrash(account);
    expect((await plan()).warnings).toMatchObject([
      { because: { code: 'originals-lost', names: ['live.mov.jpg'] } },
    ]);
  });

  test('a new computer finds the video in its still’s album, and restores it', async () => {
    const { newComputer, videoId, video, onPhone } = await freed([]);
    const { apply, engine, planned } = await newComputer();
    await apply();
    expect((await engine.photo(videoId)).albums).toEqual(['Camera']);
    await apply(RESTORE);
    expect([onPhone('live.mov'), await planned()]).toEqual([video, []]);
  });
});
