import { expect, test } from 'vitest';
import { Follower } from '../../src/main/sync/follower.ts';
import { revokeToken, setMember } from '../../src/server/access/accounts.ts';
import { findGrant, guardFor, hashToken } from '../../src/server/access/grants.ts';
import { cleanUpWorkspace } from '../../src/server/maintenance.ts';
import { isLive } from '../../src/shared/photo.ts';
import { DAY } from '../../src/store/core/clock.ts';
import { commitBlocks } from '../../src/store/core/loose-blocks.ts';
import { BLOCK_SIZE } from '../../src/store/core/objects.ts';
import { GRACE_PERIOD } from '../../src/store/core/sweep.ts';
import type { StoredWorkspace } from '../../src/store/storage.ts';
import {
  add,
  asPhoto,
  bytesOf,
  commitOf,
  edit,
  follow,
  latest,
  outcomeOf,
  PIN,
  passTime,
  patterned,
  send,
  statesOf,
  textOf,
} from '../library/steps.ts';
import { sha256 } from '../support/files.ts';
import { admit } from '../support/server.ts';
import { startProxy } from './proxy.ts';
import { connect, onBothStorages, serve } from './stage.ts';

const HEAD = patterned(BLOCK_SIZE);
const withTail = (tail: string) => Buffer.concat([HEAD, Buffer.from(tail)]);

/** The workspace, with `interlude` run once its next object is written and before that is published. */
function interrupted(workspace: StoredWorkspace, interlude: () => Promise<unknown>): StoredWorkspace {
  const { content } = workspace;
  return {
    ...workspace,
    content: {
      read: (range) => content.read(range),
      remove: (object) => content.remove(object),
      async put(...args) {
        const written = await content.put(...args);
        await interlude();
        return written;
      },
    } as StoredWorkspace['content'],
  };
}

onBothStorages((newSite) => {
  test('cut off at each step of a commit, a retry with the same operation id commits exactly once', async () => {
    const stage = await serve(await newSite());
    const proxy = await startProxy(stage.url);
    const direct = await stage.open();
    await add(direct, HEAD);
    const steps = [
      ...['POST /api/blocks/missing', 'PUT /api/blocks/', 'POST /api/commits'].map((step) => ({
        step,
        make: withTail,
      })),
      { step: 'POST /api/commits', make: Buffer.from },
    ];
    for (const [index, { step, make }] of steps.entries()) {
      for (const fault of ['before', 'halfway', 'after'] as const) {
        const name = `${index} ${fault}`;
        const [bytes, commit] = [make(name), commitOf(asPhoto(name))];
        const first = await connect(proxy.url, stage.owner.token);
        let gone = false;
        proxy.fault = (request) => {
          if (gone) return 'before';
          gone = request.startsWith(step);
          return gone ? fault : undefined;
        };
        expect(await outcomeOf(send(first, bytes, commit)), name).not.toBe('succeeded');
        const through = fault === 'after' && step === 'POST /api/commits';
        expect((await direct.receipt(commit.operationId)) !== null, name).toBe(through);

        proxy.fault = () => undefined;
        const receipt = await send(await connect(proxy.url, stage.owner.token), bytes, commit);
        const named = (await follow(direct)).photos.filter((photo) => photo.name === name);
        expect(named, name).toMatchObject([{ versions: [{ id: receipt.versionId, sha256: sha256(bytes) }] }]);
      }
    }
    expect(await direct.verify()).toMatchObject({ checked: 13, damaged: [] });
  });

  test('a rename racing a delete leaves one photo in the trash, under the name that the answers imply', async () => {
    const stage = await serve(await newSite());
    const [one, other] = [await stage.open(), await stage.open()];
    for (const order of ['rename first', 'delete first', 'together', 'together']) {
      const photo = await add(one, order);
      const rename = () => outcomeOf(one.move(photo.id, photo, { album: 'Trip', name: 'b.jpg' }));
      const trash = () => other.trash(photo.id, photo.versionId, 'deleted');
      if (order === 'delete first') await trash();
      const renaming = rename();
      if (order === 'rename first') await renaming;
      const [renamed] = await Promise.all([renaming, trash()]);
      if (order !== 'together') expect(renamed).toBe(order === 'rename first' ? 'succeeded' : 'stale');

      const after = await latest(one, photo);
      expect([isLive(after), after.name]).toEqual([false, { succeeded: 'b.jpg', stale: 'a.jpg' }[renamed]]);
      await one.promote(photo.versionId, photo.versionId);
      expect(await textOf(other, photo.versionId)).toBe(order);
    }
    expect((await follow(one)).photos).toHaveLength(4);
  });

  test('of two offline replacements, one is current and the other is kept as a conflict', async () => {
    const stage = await serve(await newSite());
    const [laptop, desktop] = [
      await stage.open(),
      await stage.open((await admit(stage.storage, 'editor')).token),
    ];
    const photo = await add(laptop, 'original');
    const receipts = await Promise.all([edit(laptop, photo, 'cropped'), edit(desktop, photo, 'brightened')]);
    expect(receipts.map(({ conflict }) => conflict).sort()).toEqual([false, true]);
    expect(await statesOf(laptop, photo)).toEqual(['previous', 'current', 'conflict']);
    const texts = await Promise.all([photo, ...receipts].map(({ versionId }) => textOf(desktop, versionId)));
    expect(texts).toEqual(['original', 'cropped', 'brightened']);
  });

  test('a token revoked between its blocks and its commit publishes nothing, and the blocks are reclaimed', async () => {
    const stage = await serve(await newSite());
    const proxy = await startProxy(stage.url);
    const editor = await admit(stage.storage, 'editor');
    proxy.fault = async (request) =>
      void (request === 'POST /api/commits' && (await revokeToken(stage.storage, editor.id)));
    await expect(add(await connect(proxy.url, editor.token), withTail('tail'))).rejects.toThrow(/revoked/);
    expect((await follow(await stage.open())).photos).toEqual([]);
    expect(await stage.objects()).toHaveLength(2);
    stage.clock.time += 2 * GRACE_PERIOD;
    await cleanUpWorkspace(stage.storage, stage.workspace, 365);
    expect(await stage.objects()).toEqual([]);
  });

  test.for(['revoked', 'made a viewer'])(
    'an editor %s after the commit was let in is still refused',
    async (how) => {
      const { storage, url, open, objects, workspace } = await serve(await newSite());
      const editor = await admit(storage, 'editor');
      const library = await connect(url, editor.token);
      const change = () =>
        how === 'revoked'
          ? revokeToken(storage, editor.id)
          : setMember(storage, { user: 'editor', workspace: 'library', role: 'viewer' });
      const workspaceOf = storage.workspace;
      storage.workspace = (...args) => interrupted(workspaceOf(...args), change);
      expect(await outcomeOf(add(library, 'late'))).toBe('library-unavailable');
      storage.workspace = workspaceOf;
      expect([(await follow(await open())).photos, await objects()]).toEqual([[], []]);
      expect(await workspace.metadata.read((records) => records.lastChange())).toBeUndefined();
    },
  );

  test('a device that was away past tombstone expiry reconciles in full, and nothing comes back', async () => {
    const { storage, workspace, clock, open } = await serve(await newSite());
    const library = await open();
    const [kept, pinned, gone] = [
      await add(library, 'kept'),
      await add(library, 'pinned'),
      await add(library, 'gone'),
    ];
    await library.pin(pinned.versionId, PIN, { live: true });
    const away = new Follower(library, { followed: () => undefined, follow() {} }, clock);
    await away.refresh();
    const { cursor: old } = await follow(library);
    for (const { id, versionId } of [pinned, gone]) await library.trash(id, versionId, 'deleted');
    await library.purge([pinned.versionId, gone.versionId]);
    const { cursor: recent } = await follow(library);

    await passTime(clock, library, 29 * DAY);
    await cleanUpWorkspace(storage, workspace, 30);
    expect(await library.changes(old)).toMatchObject({
      reset: false,
      photos: [{ id: pinned.id }, { id: gone.id }],
    });
    clock.time += DAY;
    await cleanUpWorkspace(storage, workspace, 30);
    expect(await library.changes(old)).toMatchObject({
      reset: true,
      photos: [{ id: kept.id }, { id: pinned.id }],
    });
    expect([...(await away.refresh()).photos()].filter(isLive).map(({ id }) => id)).toEqual([kept.id]);

    const later = await add(library, 'later');
    expect(await library.changes(recent)).toMatchObject({ reset: false, photos: [later] });
    expect(await textOf(library, pinned.versionId)).toBe('pinned');
  });

  test('a block that is purged after the server said it had it is asked for again', async () => {
    const stage = await serve(await newSite());
    const proxy = await startProxy(stage.url);
    const [direct, library] = [await stage.open(), await connect(proxy.url, stage.owner.token)];
    const donor = await add(direct, withTail('old'));
    proxy.fault = async (request) => {
      if (request !== 'POST /api/commits') return undefined;
      await direct.trash(donor.id, donor.versionId, 'deleted');
      return void (await direct.purge([donor.versionId]));
    };
    const commit = commitOf(asPhoto());
    expect(await outcomeOf(send(library, withTail('new'), commit))).toBe('transient');
    expect((await follow(direct)).photos.filter(isLive)).toEqual([]);
    const { versionId } = await send(library, withTail('new'), commit);
    expect(sha256(await bytesOf(direct, versionId))).toBe(sha256(withTail('new')));
  });

  test.for([
    { waited: 0, outcome: 'succeeded', live: 1 },
    { waited: 2 * GRACE_PERIOD, outcome: 'transient', live: 0 },
  ])(
    'a purge and a cleanup in the middle of a commit that reuses a block: $outcome',
    async ({ waited, outcome, live }) => {
      const { storage, workspace, clock, owner, open, objects } = await serve(await newSite());
      const library = await open();
      const donor = await add(library, 'shared');
      const grant = await findGrant(storage.database, hashToken(owner.token));
      const racing = interrupted(storage.workspace(grant, guardFor(grant, 'editor')), async () => {
        await library.trash(donor.id, donor.versionId, 'deleted');
        await library.purge([donor.versionId]);
        clock.time += waited;
        await cleanUpWorkspace(storage, workspace, 365);
      });
      const committing = commitBlocks(racing, { size: 6, blocks: [sha256('shared')] }, commitOf(asPhoto()));
      expect(await outcomeOf(committing)).toBe(outcome);
      expect(await library.verify()).toMatchObject({ checked: live, damaged: [] });
      expect(await objects()).toHaveLength(live);
    },
  );
});
