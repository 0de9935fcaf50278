import { describe, expect, test } from 'vitest';
import { OPTIONAL_PERMISSIONS } from '../../../src/main/library/immich/check.ts';
import { editOf, picture } from '../../engine/support/toy.ts';
import { add, edit, follow, MTIME } from '../../library/steps.ts';
import { CAMERA } from '../../support/files.ts';
import { SERVERS } from '../accounts.ts';
import { accountWorld } from '../world.ts';

const CORRECTED = '2001-02-03T04:05:06';
const DETAILS = { description: 'At the lake', rating: 4, dateTimeOriginal: `${CORRECTED}+02:00` };
const OWN_DATE = { takenAt: '2024-01-01T00:00:00', takenOffset: '-05:00' };

describe.for(SERVERS)('Immich %s', (server) => {
  async function backedUp(photos: number, optional: readonly string[] = OPTIONAL_PERMISSIONS) {
    const home = await accountWorld(server, photos, optional);
    await home.apply();
    await home.account.settle();
    const numbers = Array.from({ length: photos }, (_, index) => index + 1);
    const ids = await Promise.all(numbers.map((number) => home.account.idOf(picture(number))));
    const editOnPhone = (number: number) => home.phone.write(`${CAMERA}/${number}.jpg`, editOf(number));
    return { ...home, numbers, ids, editOnPhone };
  }

  async function stacked(optional?: readonly string[]) {
    const home = await backedUp(3, optional);
    await home.account.call('POST', '/stacks', { assetIds: home.ids });
    return home;
  }

  test.for([1, 2])('the edit of photo %i in a stack takes its place there', async (number) => {
    const { account, apply, editOnPhone, ids } = await stacked();
    editOnPhone(number);
    await apply();
    const { id, stack } = await account.holding(editOf(number));
    const primaryAssetId = number === 1 ? id : ids[0];
    expect([stack, await account.timeline()]).toMatchObject([
      { primaryAssetId, assetCount: 3 },
      [primaryAssetId],
    ]);
  });

  test('a deleted cover hands the stack on', async () => {
    const { account, apply, phone, ids } = await stacked();
    phone.delete(`${CAMERA}/1.jpg`);
    await apply();
    const shown = await account.timeline();
    expect([[ids[1]], [ids[2]]]).toContainEqual(shown);
    expect((await account.asset(shown[0])).stack.assetCount).toBe(2);
  });

  test('with a key that cannot stack, the cover stays', async () => {
    const { account, apply, editOnPhone, ids } = await stacked([]);
    editOnPhone(1);
    expect((await apply()).jobs['1.jpg']).toMatchObject({
      outcome: 'skipped',
      reason: expect.stringMatching(/heads a stack.*stack\.create/),
    });
    expect(await account.timeline()).toContain(ids[0]);
  });

  test('with the storage template on, each of 32 edits has its photo’s details once that is trashed', async () => {
    const { account, apply, editOnPhone, numbers, ids } = await backedUp(32, []);
    await account.turnOnStorageTemplate();
    for (const id of ids) await account.update(id, DETAILS);
    await account.settle();
    numbers.forEach(editOnPhone);
    expect(new Set(Object.values((await apply()).outcomes))).toEqual(new Set(['copied']));
    await account.settle();
    for (const number of numbers) {
      expect(await account.holding(editOf(number))).toMatchObject({
        localDateTime: `${CORRECTED}.000Z`,
        exifInfo: { description: DETAILS.description, rating: DETAILS.rating },
      });
    }
    expect(await account.timeline()).toHaveLength(32);
  });

  test.for(['this computer', 'another app'])(
    'an edit brings its own date to a photo from %s, unless the date was corrected in Immich',
    async (sender) => {
      const { account, engine } = await accountWorld(server, 0);
      const { library } = engine;
      for (const name of ['plain.jpg', 'corrected.jpg']) {
        if (sender === 'this computer') await add(library, name, name);
        else await account.upload(name, name, new Date(MTIME * 1000).toISOString());
      }
      await account.settle();
      await account.update(await account.idOf('corrected.jpg'), {
        dateTimeOriginal: DETAILS.dateTimeOriginal,
      });
      await account.settle();
      for (const photo of (await follow(library)).photos)
        await edit(library, photo, `edit of ${photo.name}`, OWN_DATE);
      await account.settle();
      const dates = (await follow(library)).photos.map(({ name, takenAt }) => [name, takenAt]);
      expect(Object.fromEntries(dates)).toEqual({
        'plain.jpg': OWN_DATE.takenAt,
        'corrected.jpg': CORRECTED,
      });
    },
  );

  test('the review names a face and an edit made in Immich, which are not carried over', async () => {
    const { account, plan, editOnPhone, ids } = await backedUp(3);
    const { id: personId } = await account.call('POST', '/people', { name: 'Grandmother' });
    const box = { imageWidth: 40, imageHeight: 30, x: 1, y: 1, width: 9, height: 9 };
    await account.call('POST', '/faces', { assetId: ids[0], personId, ...box });
    await account.call('PUT', `/assets/${ids[1]}/edits`, {
      edits: [{ action: 'rotate', parameters: { angle: 90 } }],
    });
    [1, 2, 3].forEach(editOnPhone);
    expect(await plan()).toMatchObject({
      actions: [
        { reason: expect.stringMatching(/does not get the named face of Grandmother\.$/) },
        { reason: expect.stringMatching(/does not get the crop or rotation made in the library\.$/) },
        { reason: expect.stringMatching(/to the trash\.$/) },
      ],
      warnings: [{ kind: 'left-behind', because: { names: ['1.jpg', '2.jpg'] } }],
    });
  });

  test.for([
    ['before the edit is stored', [], 'archive'],
    ['while it waits', OPTIONAL_PERMISSIONS, 'archive'],
    ['while it waits, and the key cannot archive', [], 'timeline'],
  ] as const)('an archived photo stays archived: %s', async ([when, optional, visibility]) => {
    const { account, apply, applyUnanswered, editOnPhone, ids } = await backedUp(1, optional);
    editOnPhone(1);
    if (when.startsWith('while')) await applyUnanswered();
    await account.setVisibility(ids[0], 'archive');
    await apply();
    const [old, edited] = [await account.asset(ids[0]), await account.holding(editOf(1))];
    expect([edited.visibility, old.isTrashed]).toEqual([visibility, visibility === 'archive']);
  });

  test.for([
    ['stacked under', OPTIONAL_PERMISSIONS, 'previous'],
    ['in the trash, for a key that cannot stack it under', [], 'trashed'],
  ] as const)('after a revert the edit is %s the photo', async ([, optional, state]) => {
    const { account, engine, apply, planned, editOnPhone, ids } = await backedUp(1, optional);
    editOnPhone(1);
    await apply();
    const { id: album } = await account.call('POST', '/albums', { albumName: 'Later' });
    await account.call('PUT', `/albums/${album}/assets`, { ids: [await account.idOf(editOf(1))] });
    expect((await engine.revert(ids[0])).versions).toMatchObject([{ state: 'current' }, { state }]);
    expect([await account.timeline(), await account.albumsOf(ids[0])]).toEqual([ids, ['Camera', 'Later']]);
    expect(await planned()).toEqual([]);
  });
});
