import { chmodSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { samplePhoto } from '../../scripts/samples/photo.ts';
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
  await expect(region(page, 'Answer')).toContainText('Nothing on Rig Phone is being backed up');
  await button(page, 'Choose albums').click();
  await linkCamera(page);
  await first.goTo('Home');
  await expect(region(page, 'Answer')).toContainText('Not yet: 3 items are not backed up');
  await expect(region(page, 'Rig Phone')).toContainText('Never synced');

  await reviewAndApply(page, 3);
  await expect(region(page, 'Answer')).toContainText('Your linked albums are backed up');
  await expect(region(page, 'Answer')).toContainText('1 item is in albums that you have not linked');
  await expect.poll(counts(page, 'Rig Phone')).toEqual(['0', '3', '0']);
  await expect(region(page, 'Rig Phone')).toContainText(/Synced (just now|\d+ minutes? ago)/);
  const freeable = await region(page, 'Rig Phone').locator('dd > strong').last().innerText();
  await button(page, 'Free up space').click();
  await expect(page.getByText(`Frees about ${freeable}`)).toBeVisible();
  for (const name of ['2.jpg', '3.jpg']) await page.getByRole('checkbox', { name }).uncheck();
  await apply(page, 1);
  await expect.poll(counts(page, 'Rig Phone')).toEqual(['0', '2', '1']);
  await expect(button(page, /^1 preview has its only original here/)).toBeVisible();

  rig.put(`${CAMERA}/new.jpg`, await smallPhoto(5), LONG_AGO);
  rig.put(`${CAMERA}/2.jpg`, await greyed(await smallPhoto(2)), LONG_AGO + 60);
  await first.call('phones.refreshAll');
  await expect(button(page, '1 edit awaits your decision')).toBeVisible();
  await rig.unplug();
  await first.close();

  const second = await launch({ env: rig.env });
  ({ page } = second);
  await expect(region(page, 'Answer')).toContainText('Not yet: 2 items are not backed up');
  await expect(region(page, 'Rig Phone')).toContainText('Not connected');
  await expect(button(page, '1 edit awaits your decision')).toBeVisible();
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
  await expect(region(page, 'Answer')).toContainText('Yes, all that Albumen has seen is backed up');
  await expect(region(page, 'Your library')).toContainText('Never verified');
  await button(page, 'Verify now').click();
  await expect(region(page, 'Your library')).toContainText('Verified just now');

  renameSync(place.folder, `${place.folder} away`);
  await page.clock.setFixedTime(Date.now() + 10.5 * 86_400_000);
  await first.call('phones.refreshAll');
  await expect(region(page, 'Answer')).toContainText('It was, but that was a while ago');
  await expect(region(page, 'Answer')).toContainText('Old phone was last checked 10 days ago');
  await first.close();

  const looks = join(place.home, 'looks');
  for (const name of readdirSync(looks)) writeFileSync(join(looks, name), '{"format": 2');
  ({ page } = await launch());
  await expect(region(page, 'Answer')).toContainText('Albumen can’t tell yet');
  await expect.poll(counts(page, 'Old phone')).toEqual(['Unknown', '2', '0']);

  const stored = join(place.library, 'Albums/Camera/1.jpg');
  chmodSync(stored, 0o600);
  writeFileSync(stored, 'rot', { flag: 'r+' });
  await button(page, 'Verify now').click();
  await expect(region(page, 'Answer')).toContainText('No: 1 original is damaged in your library');
  await expect.poll(counts(page, 'Old phone')).toEqual(['1 or more', '1', '0']);
  await button(page, '1 original is damaged').click();
  await expect(page.getByRole('option')).toHaveText([/Damaged.*1\.jpg/]);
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
  await expect(region(first.page, 'Answer')).toContainText('Yes, all that Albumen has seen is backed up');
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
