import { chmodSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { samplePhoto } from '../../scripts/samples/photo.ts';
import { originalsOf } from '../library/disk.ts';
import { CAMERA, LONG_AGO } from '../support/files.ts';
import { listen } from '../support/ports.ts';
import { startTestServer } from '../support/server.ts';
import { expect, test } from './support/fixture.ts';
import { greyed } from './support/library.ts';
import {
  apply,
  button,
  heading,
  linkCamera,
  linkFolder,
  reviewAndApply,
  smallPhoto,
} from './support/steps.ts';

const region = (page, name: string) => page.getByRole('main').getByRole('region', { name, exact: true });

/** Only on the phone, in both, only in the library. */
const counts = (page, name: string) => async () =>
  (await region(page, name).locator('dd > strong').allTextContents()).slice(0, 3);

test('home follows a phone through a backup, and still answers for it unplugged', async ({ rig, launch }) => {
  const big = await samplePhoto({ seed: 1, width: 2400, height: 1800 });
  rig.put(`${CAMERA}/big.jpg`, big, LONG_AGO);
  for (const seed of [2, 3]) rig.put(`${CAMERA}/${seed}.jpg`, await smallPhoto(seed), LONG_AGO - seed);
  rig.put('Pictures/Other/x.jpg', await smallPhoto(4), LONG_AGO);
  const first = await launch({ env: rig.env });
  let { page } = first;
  await first.call('app.save', { previewEdge: 640 });
  await button(page, 'Link Camera').waitFor();
  await first.goTo('Home');
  await expect(region(page, 'Answer')).toContainText('Not yet: 4 items are not backed up');
  await button(page, 'Choose albums').click();
  await linkCamera(page);
  await first.goTo('Home');
  await expect(button(page, /^3 items are only on Rig Phone, in linked albums\. Back up/)).toBeVisible();
  await expect(region(page, 'Rig Phone')).toContainText('Never synced');

  await reviewAndApply(page, 3);
  await expect(region(page, 'Answer')).toContainText('Not yet: 1 item is not backed up');
  await expect(button(page, /not linked: Pictures\/Other/)).toBeVisible();
  rmSync(rig.hostPath('Pictures/Other/x.jpg'));
  await button(page, 'Check again').click();
  await expect(region(page, 'Answer')).toContainText('Yes, everything is safe');
  await expect.poll(counts(page, 'Rig Phone')).toEqual(['0', '3', '0']);
  await expect(region(page, 'Rig Phone')).toContainText(/Synced (just now|\d+ minutes? ago)/);
  await expect(region(page, 'Rig Phone').locator('dd > strong').last()).toHaveText(/\d\s[kM]B/);
  await button(page, 'Free up space').click();
  await expect(page.getByText(/^Frees about/)).toBeVisible();
  for (const name of ['2.jpg', '3.jpg']) await page.getByRole('checkbox', { name }).uncheck();
  await apply(page, 1);
  await expect.poll(counts(page, 'Rig Phone')).toEqual(['0', '2', '1']);
  await expect(button(page, /^1 original has its only copy in your library/)).toBeVisible();

  rig.put(`${CAMERA}/new.jpg`, await smallPhoto(5), LONG_AGO);
  rig.put(`${CAMERA}/2.jpg`, await greyed(await smallPhoto(2)), LONG_AGO + 60);
  await button(page, 'Check again').click();
  await expect(button(page, /^1 edit on Rig Phone awaits your decision/)).toBeVisible();
  await rig.unplug();
  await first.close();

  const second = await launch({ env: rig.env });
  ({ page } = second);
  await expect(region(page, 'Answer')).toContainText('Not yet: 2 items are not backed up');
  await expect(region(page, 'Rig Phone')).toContainText('Not connected');
  await expect(button(page, /^1 edit on Rig Phone awaits your decision\. Seen /)).toBeVisible();
  await expect.poll(counts(page, 'Rig Phone')).toEqual(['2', '1', '2']);

  // The library can lose an original while the phone is away.
  const { listKey } = await second.call('photos.timeline', { search: 'big', kind: 'all' });
  const [{ photoId }] = (await second.call('photos.page', { listKey, offset: 0, limit: 1 })).items;
  await second.call('trash.put', { photoId });
  await expect(region(page, 'Answer')).toContainText('No: 1 preview has no safe original');
});

test('home never says yes on old or missing knowledge, or over a damaged library', async ({
  launch,
  place,
}) => {
  for (const seed of [1, 2]) place.put(`${CAMERA}/${seed}.jpg`, await smallPhoto(seed));
  const first = await launch();
  let { page } = first;
  await linkFolder(first, place.folder);
  await reviewAndApply(page, 2);
  await first.goTo('Home');
  await expect(region(page, 'Answer')).toContainText('Yes, everything is safe');
  await expect(region(page, 'Your library')).toContainText('Never verified');
  await button(page, 'Verify now').click();
  await expect(region(page, 'Your library')).toContainText('Verified just now');

  renameSync(place.folder, `${place.folder} away`);
  await expect(region(page, 'Answer')).toContainText('Yes, as of the last check');
  await first.close();

  const look = join(place.home, 'looks', readdirSync(join(place.home, 'looks'))[0]);
  const at = Date.now() - 10.5 * 86_400_000;
  writeFileSync(look, JSON.stringify({ ...JSON.parse(readFileSync(look, 'utf8')), at }));
  const second = await launch();
  await expect(region(second.page, 'Answer')).toContainText('It was, but that was a while ago');
  await expect(region(second.page, 'Answer')).toContainText('Old phone was last checked 10 days ago');
  await second.close();

  writeFileSync(look, '{"format": 2');
  ({ page } = await launch());
  await expect(region(page, 'Answer')).toContainText('Albumen can’t tell yet');
  await expect.poll(counts(page, 'Old phone')).toEqual(['Unknown', '2', '0']);

  const stored = join(place.library, 'Albums/Camera/1.jpg');
  chmodSync(stored, 0o600);
  writeFileSync(stored, 'rot', { flag: 'r+' });
  await button(page, 'Verify now').click();
  await expect(region(page, 'Answer')).toContainText('No: 1 original is damaged in your library');
  await expect.poll(counts(page, 'Old phone')).toEqual(['1 or more', '1', '0']);
  await button(page, /^1 original is damaged/).click();
  await expect(heading(page, 'Repair')).toBeVisible();
});

test('home notices what changes behind its back, and the viewer and the trash know a shrunk file', async ({
  launch,
  place,
}) => {
  place.put(`${CAMERA}/1.jpg`, await samplePhoto({ seed: 1, width: 1600, height: 1200 }));
  const window = await launch();
  const { page, call, goTo } = window;
  const answer = region(page, 'Answer');
  await linkFolder(window, place.folder);
  await reviewAndApply(page, 1);
  await goTo('Home');
  await expect(answer).toContainText('Yes, everything is safe');

  renameSync(place.library, `${place.library} away`);
  await expect(answer).toContainText('No: your library can’t be reached');
  renameSync(`${place.library} away`, place.library);
  await button(page, 'Check again').click();
  await expect(answer).toContainText('Yes, everything is safe');

  place.put(`${CAMERA}/new.jpg`, await smallPhoto(2));
  await expect(answer).toContainText('Not yet: 1 item is not backed up');
  place.put('Chat/Sent/.nomedia', '');
  place.put('Chat/Sent/3.jpg', await smallPhoto(3));
  writeFileSync(
    Buffer.from([...Buffer.from(join(place.folder, CAMERA, 'x')), 0xff, ...Buffer.from('.jpg')]),
    'x',
  );
  await expect(answer).toContainText('Not yet: 3 items are not backed up');
  await expect(button(page, /gallery hides: Chat\/Sent/)).toBeVisible();
  await expect(button(page, /^1 file on Old phone can’t be read/)).toBeVisible();
  await expect.poll(counts(page, 'Old phone')).toEqual(['3', '1', '0']);

  place.put(`${CAMERA}/1.jpg`, await smallPhoto(1));
  await goTo('Photos');
  await page.getByRole('option').dblclick();
  const places = page.getByRole('region', { name: 'Where it is' }).getByRole('listitem');
  await expect(places).toHaveText([
    /^Your library Original in Camera/,
    /^Old phone Changed, no longer the original/,
  ]);
  await page.keyboard.press('Escape');

  const { listKey } = await call('photos.timeline', { search: '', kind: 'all' });
  const [{ photoId }] = (await call('photos.page', { listKey, offset: 0, limit: 1 })).items;
  await call('trash.put', { photoId });
  await goTo('Trash');
  await button(page, 'Empty the trash…').click();
  await expect(page.getByRole('dialog')).toContainText(
    /may destroy the last one.*1\.jpg was shrunk or edited/,
  );
});

test('home names a second copy that is incomplete, on the library’s disk or missing', async ({
  launch,
  place,
}) => {
  for (const seed of [1, 2]) place.put(`${CAMERA}/${seed}.jpg`, await smallPhoto(seed));
  const window = await launch();
  const { page, call, goTo, pickFolder } = window;
  const copy = join(place.dir, 'copy');
  await linkFolder(window, place.folder);
  await reviewAndApply(page, 2);
  await pickFolder(copy);
  await call('copies.addFolder');
  await expect.poll(async () => (await call('copies.list')).copies[0].completedAt).not.toBeNull();
  await goTo('Home');
  await expect(button(page, /on the same disk as the library, and does not count/)).toBeVisible();

  rmSync(originalsOf(copy)[0]);
  await button(page, /lacks 1 of 2 originals/).click();
  await expect.poll(() => originalsOf(copy)).toHaveLength(2);
  await goTo('Home');
  await expect(region(page, 'Answer')).toContainText('Yes, everything is safe');
  await expect(button(page, /lacks 1 of/)).toBeHidden();

  renameSync(copy, `${copy} away`);
  await call('app.save', { copiesBeforeFreeing: 2 });
  await expect(region(page, 'Answer')).toContainText('Not yet: there are too few copies');
  await expect(region(page, 'Your library')).toContainText(`The second copy at ${copy} is missing or away`);
});

test('while the library opens, home shows the figures from last time and gives no answer', async ({
  launch,
  place,
}) => {
  for (const seed of [1, 2]) place.put(`${CAMERA}/${seed}.jpg`, await smallPhoto(seed));
  const server = await startTestServer();
  const env = { ALBUMEN_LIBRARY: server.url, ALBUMEN_TOKEN: server.token };
  const first = await launch({ env });
  await linkFolder(first, place.folder);
  await reviewAndApply(first.page, 2);
  await first.goTo('Home');
  await expect(region(first.page, 'Answer')).toContainText('Yes, everything is safe');
  await first.close();
  await server.close();

  const sockets: Socket[] = [];
  const silent = createServer((socket) => sockets.push(socket));
  await listen(silent, Number(new URL(server.url).port));
  const { page } = await launch({ env });
  await expect(region(page, 'Answer').getByRole('heading')).toHaveText('Checking…');
  await expect(region(page, 'Your library')).toContainText('2 items');
  await expect(region(page, 'Old phone')).not.toContainText('Backed up');
  await expect.poll(counts(page, 'Old phone')).toEqual(['0', '2', '0']);

  silent.close();
  for (const socket of sockets) socket.destroy();
  await expect(heading(page, 'Your library can’t be opened')).toBeVisible();
});
