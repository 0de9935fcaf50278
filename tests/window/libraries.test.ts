import { readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { answerCalls } from '../../src/main/ipc/answer.ts';
import { diagnostics } from '../../src/main/service/diagnostics.ts';
import { openHome } from '../../src/main/service/home/home.ts';
import { normaliseLocation } from '../../src/main/service/home/location.ts';
import { albumsOf, originalsOf, writeInPlace } from '../library/disk.ts';
import { add, follow, PIN, TAKEN } from '../library/steps.ts';
import { sha256 } from '../support/files.ts';
import { startImmich } from '../support/immich/server.ts';
import { startTestServer } from '../support/server.ts';
import { serviceForTest } from './support/service.ts';

const keychain = {
  seal: async (secret) => Buffer.from(secret).toString('hex'),
  unseal: async (sealed) => Buffer.from(sealed, 'hex').toString(),
};

async function closedLater(starting) {
  const server = await starting;
  onTestFinished(() => server.close());
  return server;
}

/** `a.jpg` and `b.jpg` are only previews on a phone, and `whole.jpg` is not. */
async function withPreviews() {
  const place = await serviceForTest();
  const engine = await place.service.session.engine();
  for (const name of ['a', 'b']) {
    const { versionId } = await add(engine.library, `original ${name}`, `${name}.jpg`);
    await engine.library.pin(versionId, { ...PIN, previewSha256: sha256(name) }, { live: true });
  }
  await add(engine.library, 'whole', 'whole.jpg');
  await engine.photos();
  return { ...place, other: join(place.dir, 'other') };
}

describe('changing library', () => {
  test('brings the originals of previews, pinned and dated, once, and leaves the old one whole', async () => {
    const { service, library, other } = await withPreviews();
    expect(await service.library.change({ location: other })).toMatchObject({ count: 2, failed: 0 });
    expect(albumsOf(other)).toEqual({ 'Camera/a.jpg': 'original a', 'Camera/b.jpg': 'original b' });
    const pinned = { ...TAKEN, versions: [{ pins: [{ phoneId: PIN.phoneId }] }] };
    expect((await follow((await service.session.engine()).library)).photos).toMatchObject([pinned, pinned]);

    expect(await service.library.change({ location: library })).toMatchObject({ count: 0, failed: 0 });
    expect(await (await service.session.engine()).photos()).toHaveLength(3);
  });

  test('reads back what the new one has on record, and mends it', async () => {
    const { service, library, other } = await withPreviews();
    await service.library.change({ location: other });
    rmSync(originalsOf(library).find((path) => readFileSync(path, 'utf8') === 'original b'));
    expect(await service.library.change({ location: library })).toMatchObject({ count: 1, failed: 0 });
    expect(await (await service.session.engine()).library.verify()).toMatchObject({
      checked: 3,
      damaged: [],
    });
  });

  test('does not happen while an original cannot be read, and names it', async () => {
    const { service, library, other } = await withPreviews();
    const stored = originalsOf(library).find((path) => readFileSync(path, 'utf8') === 'original b');
    writeInPlace(stored, 'original ?');
    expect(await service.library.change({ location: other })).toMatchObject({
      count: 1,
      problems: [{ name: 'b.jpg' }],
    });
    expect((await service.session.engine()).library.location).toBe(library);
    expect(albumsOf(other)).toEqual({ 'Camera/a.jpg': 'original a' });
  });

  test('from one that is gone takes a second, deliberate answer, unless it is the same one moved', async () => {
    const { service, dir, library, other } = await withPreviews();
    const moved = join(dir, 'moved');
    await service.library.change({ location: library });
    renameSync(library, moved);
    expect(await service.library.change({ location: moved })).toMatchObject({ count: 0, failed: 0 });

    rmSync(moved, { recursive: true });
    expect(await service.library.change({ location: other })).toMatchObject({ failed: 2 });
    await expect(service.session.engine()).rejects.toMatchObject({ code: 'library-unavailable' });
    expect(service.session.status()).toMatchObject({ library: { location: moved }, problem: null });
    await service.library.change({ location: other, leaveBehind: true });
    expect((await service.session.engine()).library.location).toBe(other);
  });

  test('can be stopped, and then nothing has changed', async () => {
    const { service, library, other } = await withPreviews();
    const changing = service.library.change({ location: other });
    service.maintenance.stop();
    expect(await changing).toBeNull();
    expect((await service.session.engine()).library.location).toBe(library);
  });

  test('brings them into Immich, and out again', async () => {
    const { service, other } = await withPreviews();
    const { url, key } = await closedLater(startImmich({ version: 2 }));
    expect(await service.library.change({ location: url, token: key })).toMatchObject({
      count: 2,
      failed: 0,
    });
    expect((await service.session.engine()).library.id).toMatch(/^immich-/);
    expect(await service.library.change({ location: other })).toMatchObject({ count: 2, failed: 0 });
    expect(albumsOf(other)).toEqual({ 'Camera/a.jpg': 'original a', 'Camera/b.jpg': 'original b' });
  });
});

describe('a server’s token', () => {
  async function connected(desktop?) {
    const place = await serviceForTest(desktop);
    const server = await closedLater(startTestServer());
    await place.service.library.change({ location: `${server.url}/`, token: server.token });
    const commandLine = openHome('read');
    onTestFinished(() => commandLine.close());
    return { ...place, server, commandLine, file: join(place.home, 'token.json') };
  }

  test('with no keychain is in a file for its owner alone, which the command line reads too', async () => {
    const { server, commandLine, file, home } = await connected();
    expect(statSync(file).mode & 0o777).toBe(0o600);
    expect(readFileSync(join(home, 'settings.json'), 'utf8')).not.toContain(server.token);
    const engine = await commandLine.openEngine();
    await engine.close();
    expect(engine.library.id).toBe(server.id);
  });

  test('in a keychain is in no file, and the command line says to give it', async () => {
    const { service, server, commandLine, file } = await connected(keychain);
    expect(readFileSync(file, 'utf8')).not.toContain(server.token);
    expect((await service.session.engine()).library.id).toBe(server.id);
    await expect(commandLine.openEngine()).rejects.toMatchObject({
      advice: expect.stringContaining('ALBUMEN_TOKEN'),
    });
    vi.stubEnv('ALBUMEN_TOKEN', 'given');
    expect([await commandLine.token(), await service.session.home.token()]).toEqual(['given', server.token]);
  });

  test('is not offered to another address', async () => {
    const { commandLine } = await connected();
    vi.stubEnv('ALBUMEN_LIBRARY', 'http://127.0.0.1:1');
    await expect(commandLine.token()).rejects.toThrow('There is no token for http://127.0.0.1:1.');
  });

  test('reaches neither the log nor the diagnostics, even in an error that quotes it', async () => {
    const { service, server } = await connected();
    await service.session.engine();
    await answerCalls(service)('library.test', { url: server.url, token: 'alb_mistyped' });
    service.log.write('warn', new Error(`Refused ${server.token} and alb_mistyped`));
    const text = await diagnostics(service);
    expect(text).toContain('Refused [hidden] and [hidden]');
    expect(text + readFileSync(service.log.file, 'utf8')).not.toContain('alb_');
  });
});

test.each([
  ['smb://nas/photos', /cannot be at an address that begins smb:\/\//],
  ['~/Pictures', /was not expanded/],
  ['https://me:secret@nas', /^A server’s address cannot hold a user name or a password\.$/],
  ['https://', /not a server’s address/],
])('%s is refused as a library', (location, cause) => {
  expect(() => normaliseLocation(location)).toThrow(cause);
});
