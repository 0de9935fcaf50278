import { describe, expect, test } from 'vitest';
import { picture } from '../engine/support/toy.ts';
import { MTIME } from '../library/steps.ts';
import { CAMERA } from '../support/files.ts';
import type { Call } from '../support/immich/server.ts';
import { refusal } from '../support/immich/shapes.ts';
import { toyPhoto } from '../support/toy-media.ts';
import { SHAPES } from './connect.ts';
import { FREE, immichWorld } from './world.ts';

const PAGE = '<!doctype html><title>Sign in</title>';
const isUploadOf = (name: string, { route, body }: Call) =>
  route === 'POST /assets' && body.filename === name;

describe.for(SHAPES)('Immich %i', (version) => {
  test.for([
    ['413', { status: 413, body: PAGE }, 1, /larger than Immich, or a proxy.*Raise the proxy’s upload limit/],
    ['429', refusal(429, 'Too Many Requests'), 9, /too many requests \(429/],
    [
      '401 to a key that still works',
      refusal(401, 'Invalid API key'),
      9,
      /for this request \(401.*not revoked/,
    ],
    ['500', refusal(500, 'Failed to upload asset'), 9, /Immich failed \(500.*Failed to upload asset/],
    [
      '502 from a proxy',
      { status: 502, body: PAGE },
      9,
      /A proxy or another web page answered.*502 Bad Gateway/,
    ],
    ['200 with a login page', { status: 200, body: PAGE }, 9, /lets \/api through without a login/],
    ['a redirect', { status: 302, headers: { location: '/login?next=1' } }, 9, /redirects to \/login \(302/],
    ['a broken connection', 'lose the request', 9, /The connection to .* broke/],
    ['400', refusal(400, 'Unexpected field'), 1, /Immich refused it \(Unexpected field/],
  ] as const)(
    '%s fails one file after bounded tries, and the others finish',
    async ([, reply, tries, cause]) => {
      const { immich, apply, planned } = await immichWorld(version, 3);
      immich.fault = (call) => (isUploadOf('2.jpg', call) ? reply : undefined);
      const { outcomes, jobs } = await apply();
      expect(outcomes).toEqual({ '1.jpg': 'copied', '2.jpg': 'failed', '3.jpg': 'copied' });
      expect(jobs['2.jpg'].reason).toMatch(cause);
      expect(immich.calls.filter((call) => isUploadOf('2.jpg', call))).toHaveLength(tries);
      immich.fault = undefined;
      expect((await apply()).outcomes).toEqual({ '2.jpg': 'copied' });
      expect(await planned()).toEqual([]);
    },
  );

  test('a 413 that comes while the file is still on its way is understood', async () => {
    const { immich, phone, apply } = await immichWorld(version, 1);
    phone.write(`${CAMERA}/large.jpg`, toyPhoto(2, 12_000_000), MTIME);
    immich.largestRequest = 100_000;
    const { outcomes, jobs } = await apply();
    expect(outcomes).toEqual({ '1.jpg': 'copied', 'large.jpg': 'failed' });
    expect(jobs['large.jpg'].reason).toContain('413');
  });

  test('Retry-After is waited out', async () => {
    const { immich, clock, apply } = await immichWorld(version, 1);
    const pauses = [];
    clock.sleep = async (milliseconds?: number) => void pauses.push(milliseconds);
    const busy = { ...refusal(429, 'Too Many Requests'), headers: { 'retry-after': '7' } };
    immich.fault = (call) => (isUploadOf('1.jpg', call) && pauses.length === 0 ? busy : undefined);
    expect((await apply()).outcomes).toEqual({ '1.jpg': 'copied' });
    expect(pauses).toContain(7000);
  });

  test.for(['POST /assets', 'POST /albums', 'PUT /albums/:id/assets'])(
    'a lost reply to %s makes nothing twice',
    async (lost) => {
      const { immich, store, apply } = await immichWorld(version, 1);
      immich.fault = ({ route }) =>
        route === lost && immich.callsTo(lost).length === 1 ? 'lose the reply' : undefined;
      expect((await apply()).outcomes).toEqual({ '1.jpg': 'copied' });
      expect([store.own().map((asset) => store.albumsOf(asset)), store.albums.size]).toEqual([
        [['Camera']],
        1,
      ]);
      expect(immich.callsTo('POST /assets')).toHaveLength(1);
    },
  );

  test('a rename that loses a reply moves no album twice, and another’s photo keeps an album', async () => {
    const { immich, store, engine } = await immichWorld(version, 1, {}, ['album.update', 'album.delete']);
    store.addAlbum('a/b/b', [store.add('1.jpg', 'one')]);
    store.addAlbum('Shared', [store.add('2.jpg', 'two', { ownerId: store.partnerId })]);
    const renames = () => immich.callsTo('PATCH /albums/:id').length;
    immich.fault = ({ route }) =>
      route === 'PATCH /albums/:id' && renames() === 1 ? 'lose the reply' : undefined;
    await engine.arrange.rename('a/b', 'a', true);
    const removing = engine.library.changeAlbum({ id: 'remove', from: 'Shared', to: null });
    await expect(removing).rejects.toThrow('other people’s');
    expect([...store.albums.values()].map(({ name }) => name)).toEqual(['a/b', 'Shared']);
  });

  test('a revoked key stops the run with no retry, and a new key finishes it', async () => {
    const { immich, store, phone, apply, restart } = await immichWorld(version, 1);
    await apply();
    phone.write(`${CAMERA}/2.jpg`, picture(2), MTIME);
    immich.fault = (call) => {
      if (isUploadOf('2.jpg', call)) immich.key = 'another';
      return undefined;
    };
    expect(await apply()).toMatchObject({
      state: 'stopped',
      problem: expect.stringMatching(/wrong or revoked\. Make a key/),
    });
    expect(immich.calls.filter((call) => isUploadOf('2.jpg', call))).toHaveLength(1);
    expect((await (await restart()).apply()).outcomes).toEqual({ '2.jpg': 'copied' });
    expect(store.own()).toHaveLength(2);
  });

  test('once the quota has refused a file, no other that cannot fit is sent', async () => {
    const { immich, store, apply } = await immichWorld(version, 40);
    store.quota = 1000;
    expect(new Set(Object.values((await apply()).outcomes))).toEqual(new Set(['failed']));
    expect(immich.callsTo('POST /assets').length).toBeLessThan(40);
  });

  test('an outage stops the run, rather than fail every file in turn', async () => {
    const { immich, apply } = await immichWorld(version, 100);
    const down = () => immich.callsTo('POST /assets/bulk-upload-check').length > 0;
    immich.fault = () => (down() ? { status: 502, body: PAGE } : undefined);
    expect(await apply()).toMatchObject({
      state: 'stopped',
      problem: expect.stringContaining('502 Bad Gateway'),
    });
    expect(immich.calls.length).toBeLessThan(150);
  });

  test.for([200, 502])(
    'a proxy’s page (%i) in place of an original frees nothing, and is not taken for damage',
    async (status) => {
      const { immich, apply, plan, onPhone } = await immichWorld(version, 1);
      await apply();
      immich.fault = ({ route }) =>
        route === 'GET /assets/:id/original' ? { status, body: PAGE } : undefined;
      expect((await apply(FREE)).jobs['1.jpg']).toMatchObject({
        outcome: 'failed',
        reason: expect.stringContaining('A proxy'),
      });
      expect([onPhone('1.jpg'), (await plan()).warnings]).toEqual([picture(1), []]);
    },
  );
});
