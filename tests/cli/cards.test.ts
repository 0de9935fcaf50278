import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { choosePhone } from '../../src/main/phone/choose-phone.ts';
import { failsWith, listComplete, readAll } from '../phone/helpers.ts';
import { onlyWithoutWindow } from '../support/command-window.ts';
import { LONG_AGO, writeAt } from '../support/files.ts';
import { cardReader, scratch } from '../support/scratch.ts';
import { serviceForTest } from '../window/support/service.ts';
import { smallPhoto, steps, testCli } from './fixtures.ts';

test('a second card at one mount point is another phone, which is only backed up', async (context) => {
  const folder = scratch();
  const { insert, eject } = cardReader(context, folder);
  const cli = await testCli({ folder });
  const id = async () => (await cli.json('phones'))[0].id;
  insert('first');
  for (const seed of [1, 2]) writeAt(folder, `DCIM/DSC_000${seed}.JPG`, await smallPhoto(seed), LONG_AGO);
  await cli.text('link', 'DCIM', '--mode', 'mirror');
  await cli.text('apply');
  expect(await id()).toBe(`folder:${folder}`);

  // A home from before volumes were recorded, first used with the reader empty.
  rmSync(join(cli.home, 'volumes.json'), { force: true });
  eject();
  await cli.run('plan');
  insert('first');
  expect(steps(await cli.json('plan'))).toEqual([]);

  insert('second');
  writeAt(folder, 'DCIM/DSC_0001.JPG', await smallPhoto(3), LONG_AGO);
  expect(steps(await cli.json('plan'))).toEqual(['upload DCIM/DSC_0001.JPG']);
  await cli.text('apply');
  expect(await id()).toMatch(/^volume:/);
  expect(await cli.json('albums')).toMatchObject([{ link: { mode: 'backup' } }]);

  insert('first');
  expect(await id()).toBe(`folder:${folder}`);
  expect(steps(await cli.json('plan'))).toEqual(['download DCIM/DSC_0001 (2).JPG']);
});

onlyWithoutWindow('they run no command', () => {
  test('an open phone is unavailable once its card is swapped, or pulled while mounted', async (context) => {
    const folder = scratch();
    const { insert, pullOut } = cardReader(context, folder);
    insert('first');
    const first = await choosePhone(folder);
    insert('second');
    await failsWith(first.list('.'), 'phone-unavailable');
    await failsWith(first.listAll(), 'phone-unavailable');

    writeAt(folder, 'a.jpg', 'a');
    // Drops it from the system's cache. A new mount would not, while a rig's namespace holds the old one.
    execFileSync('dd', [
      `of=${folder}/a.jpg`,
      'oflag=nocache',
      'conv=notrunc,fdatasync',
      'count=0',
      'status=none',
    ]);
    const second = await choosePhone(folder);
    const [file] = (await listComplete(second, '.')).files;
    pullOut('second');
    await failsWith(readAll(second, file), 'phone-unavailable');
    await failsWith(second.hash(['a.jpg']), 'phone-unavailable');
  });

  test('the window lists each card, and only the one in the reader as ready', async (context) => {
    const folder = scratch();
    const { insert } = cardReader(context, folder);
    const { service } = await serviceForTest();
    const states = () =>
      service.phones
        .list()
        .phones.map(({ id, state }) => `${id.split(':')[0]} ${state}`)
        .sort();
    insert('first');
    writeAt(folder, 'DCIM/a.jpg');
    const id = await service.phones.addFolder(folder);
    await service.phones.use(id, (phone) => service.session.home.albums.link(phone, 'DCIM', {}));
    insert('second');
    await expect.poll(states, { timeout: 10_000 }).toEqual(['folder unplugged', 'volume ready']);
    await failsWith(service.phones.open(id), 'phone-unavailable');
    insert('first');
    await expect.poll(states, { timeout: 10_000 }).toEqual(['folder ready', 'volume unplugged']);
  });
});
