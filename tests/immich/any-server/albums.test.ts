import { describe, expect, test } from 'vitest';
import { OPTIONAL_PERMISSIONS } from '../../../src/main/library/immich/check.ts';
import { entriesOf } from '../../../src/shared/photo.ts';
import { copyAt, folderSite } from '../../copies/sites.ts';
import { picture } from '../../engine/support/toy.ts';
import { openAt } from '../../library/disk.ts';
import { add, follow, MTIME, textOf } from '../../library/steps.ts';
import { type Account, SERVERS } from '../accounts.ts';
import { accountWorld } from '../world.ts';

const albumsIn = async (account: Account) =>
  (await account.call('GET', '/albums'))
    .map(({ albumName, assetCount }) => `${albumName}: ${assetCount}`)
    .sort();

describe.for(SERVERS)('Immich %s', (server) => {
  test('a tree of albums is backed up, renamed with its links, added to and pruned', async () => {
    const { account, phone, engine, link, apply, planned } = await accountWorld(
      server,
      1,
      OPTIONAL_PERMISSIONS,
    );
    const { arrange } = engine;
    phone.write('Pictures/Trip/2.jpg', picture(2), MTIME);
    phone.write('Pictures/Trip/Day 1/3.jpg', picture(3), MTIME);
    await link('Pictures/Trip', { subfolders: true });
    await apply();
    expect(await albumsIn(account)).toEqual(['Camera: 1', 'Trip/Day 1: 1', 'Trip: 1']);

    await arrange.create('Trip/Later');
    await arrange.rename('Trip', '2015/Rome');
    await arrange.add('2015/Rome/Day 1', [await account.idOf(picture(1))]);
    phone.write('Pictures/Trip/Day 1/4.jpg', picture(4), MTIME);
    await apply();
    expect(await albumsIn(account)).toEqual([
      '2015/Rome/Day 1: 3',
      '2015/Rome/Later: 0',
      '2015/Rome: 1',
      'Camera: 1',
    ]);
    expect([...(await arrange.tree()).values()].map(({ path, count }) => `${path}: ${count}`)).toEqual([
      '2015: 4',
      '2015/Rome: 4',
      '2015/Rome/Day 1: 3',
      '2015/Rome/Later: 0',
      'Camera: 1',
    ]);

    await arrange.remove('2015/Rome/Later');
    await arrange.rename('Camera', '2015/Rome', true);
    expect([await albumsIn(account), await planned()]).toEqual([
      ['2015/Rome/Day 1: 3', '2015/Rome: 1', '2015/Rome: 1'],
      [],
    ]);
  });

  test('with a key that may not, albums are renamed in Immich', async () => {
    const { engine, apply } = await accountWorld(server, 1);
    await apply();
    await expect(engine.arrange.rename('Camera', 'Other')).rejects.toThrow('cannot create, rename or remove');
  });

  test('a second copy has each photo in all its albums, and keeps one that is then locked', async () => {
    const { account, engine } = await accountWorld(server, 0);
    const { library } = engine;
    const photo = await add(library, 'one', 'a.jpg', '2015/Day 1');
    await library.join(photo.id, 'Best');
    const site = await folderSite();
    const copy = await copyAt(site, library);
    expect(await copy.update(library)).toMatchObject({ copied: 1, failed: [] });
    await account.setVisibility(photo.versionId, 'locked');
    await add(library, 'two', 'b.jpg');
    expect(await copy.update(library)).toMatchObject({ copied: 1, failed: [] });
    await copy.close();

    const opened = await openAt(site.address.location);
    const kept = (await follow(opened)).photos.find(({ id }) => id === photo.id);
    expect(entriesOf(kept).map(({ album }) => album)).toEqual(['2015/Day 1', 'Best']);
    expect([kept.versions[0].state, await textOf(opened, photo.versionId)]).toEqual(['current', 'one']);
  });
});
