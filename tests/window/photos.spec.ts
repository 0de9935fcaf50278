import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import sharp from 'sharp';
import { samplePhoto } from '../../scripts/samples/photo.ts';
import { sampleVideo } from '../../scripts/samples/video.ts';
import { findFfmpeg } from '../../src/media/find-ffmpeg.ts';
import { commitOf, send } from '../library/steps.ts';
import { CAMERA, hashesIn, LONG_AGO, sha256 } from '../support/files.ts';
import { expect, test } from './support/fixture.ts';
import { inLibrary } from './support/library.ts';
import {
  apply,
  button,
  heading,
  linkFolder,
  reviewAndApply,
  smallPhoto,
  summary,
  toast,
} from './support/steps.ts';

type Seeded = [album: string, name: string, takenAt: string, bytes?: Uint8Array];

const seed = (folder: string, photos: Seeded[]) =>
  inLibrary(folder, (library) =>
    Promise.all(
      photos.map(([album, name, takenAt, bytes]) =>
        send(library, bytes ?? name, commitOf({ kind: 'photo', album, name, takenAt, takenOffset: null })),
      ),
    ),
  );

const tile = (page, name: string) => page.getByRole('option', { name: new RegExp(`(^| )${name},`) });

test('the timeline goes by month, is searched, and is selected from across pages', async ({
  launch,
  place,
}) => {
  const two = (n: number) => String(n).padStart(2, '0');
  const older = Array.from(
    { length: 240 },
    (_, n): Seeded => [
      'Camera',
      `IMG_${n}.jpg`,
      `2021-${two(12 - Math.floor(n / 20))}-${two(28 - (n % 20))}T12:00:00`,
    ],
  );
  await seed(place.library, [
    ['Trip', 'Café <b>.jpg', '2024-05-17T10:00:00'],
    ['Trip', 'clip.mp4', '2024-05-02T10:00:00'],
    ['Trip', 'IMG_120210.jpg', '2023-05-09T10:00:00'],
    ...older,
  ]);
  const { page, goTo, call, electron } = await launch();
  await goTo('Photos');
  const status = summary(page);
  await expect(status).toContainText('243 items');
  await expect(page.locator('.month-heading').first()).toHaveText('May 20242 items');
  expect(await page.getByRole('option').count()).toBeLessThan(100);

  // Down keeps to its column, and steps into a month that has fewer.
  await tile(page, 'clip.mp4').click();
  await page.keyboard.press('ArrowDown');
  await expect(page.getByRole('option', { selected: true })).toHaveText(/IMG_120210\.jpg/);
  const rail = page.getByRole('slider', { name: 'Month' });
  await rail.press('PageDown');
  await expect(rail).toHaveAttribute('aria-valuetext', 'February 2021');
  await tile(page, 'IMG_200.jpg').click({ modifiers: ['Shift'] });
  await expect(status).toHaveText('202 selected');
  await page.getByText('February 2021').click();
  await expect(status).toHaveText('221 selected');
  await rail.press('ControlOrMeta+a');
  await expect(status).toHaveText('243 selected');

  await test.step('the rail names the month whose heading is at the top', async () => {
    const grid = page.getByRole('listbox');
    const headingAtTop = () =>
      grid.evaluate((element) => {
        const { left, top } = element.firstElementChild.getBoundingClientRect();
        const seen = document.elementFromPoint(left + 10, element.getBoundingClientRect().top + 28);
        return top <= element.getBoundingClientRect().top && seen.closest('.month-heading h2')?.textContent;
      });
    for (const [key, month] of [
      ['End', 'January 2021'],
      ['ArrowUp', 'February 2021'],
      ['Home', 'May 2024'],
      ['ArrowDown', 'May 2023'],
      ['ArrowDown', 'December 2021'],
    ]) {
      await rail.press(key);
      await expect(rail).toHaveAttribute('aria-valuetext', month);
      await expect.poll(headingAtTop).toBe(month);
    }
    await grid.evaluate((element) => element.scrollBy(0, 250));
    await expect.poll(headingAtTop).toBe('December 2021');
    await expect(rail).toHaveAttribute('aria-valuetext', 'December 2021');
  });

  await page.keyboard.press('ControlOrMeta+f');
  await expect(page.getByRole('searchbox')).toBeFocused();

  const searches = {
    'CAFE <B>': ['Café <b>.jpg'],
    '2024': ['Café <b>.jpg', 'clip.mp4'],
    'may 2023': ['IMG_120210.jpg'],
    '2021-03-28': ['IMG_180.jpg'],
    'Oct 27, 2021': ['IMG_41.jpg'],
    '26 oct 2021': ['IMG_42.jpg'],
    '5/2023': ['IMG_120210.jpg'],
    trip: ['Café <b>.jpg', 'clip.mp4', 'IMG_120210.jpg'],
    'trip May 2, 2024, 10:00 AM': ['clip.mp4'],
  };
  async function expectFound(search: string, names: string[]) {
    await page.getByRole('searchbox').fill(search);
    await expect(page.getByRole('option'), search).toContainText(names);
    await expect(status, search).toContainText(`${names.length} item`);
  }
  for (const [search, names] of Object.entries(searches)) await expectFound(search, names);

  await test.step('a date is found as the window writes it in another locale', async () => {
    const devTools = await page.context().newCDPSession(page);
    await devTools.send('Emulation.setLocaleOverride', { locale: 'de-DE' });
    await page.reload();
    await goTo('Photos');
    await expect(tile(page, 'clip.mp4')).toContainText('02.05.2024, 10:00');
    await expectFound('02.05.2024, 10:00', ['clip.mp4']);
    await expectFound('Mai 2023', ['IMG_120210.jpg']);
  });

  // Once the answer for the whole library has been dropped, clearing a fruitless search must not lose the field.
  await page.getByRole('searchbox').fill('z');
  await call('phones.refreshAll');
  await expect(heading(page, 'Nothing matches')).toBeVisible();
  await page.keyboard.press('Backspace');
  await page.keyboard.type('2021');
  await expect(status).toContainText('240 items');
  await page.getByRole('radio', { name: 'Videos' }).check();
  await button(page, 'Show everything').click();
  await page.getByRole('radio', { name: 'Videos' }).check();
  await expect(page.getByRole('option')).toHaveText([/clip\.mp4/]);

  await goTo('Albums');
  await button(page, /Trip 3 items.*May 2023 – May 2024$/).click();
  await expect(heading(page, 'Trip')).toBeVisible();
  await expect(page.getByRole('option')).toHaveCount(3);

  const submit = async (album: string, action: string) => {
    await page.getByRole('dialog').getByLabel('Album', { exact: true }).fill(album);
    await page.getByRole('dialog').getByRole('button', { name: action, exact: true }).click();
  };
  await tile(page, 'clip.mp4').click();
  await button(page, 'Add to album…').click();
  await submit('../Best', 'Add');
  await expect(page.getByRole('dialog')).toContainText('cannot be an album');
  await submit('2024/Best', 'Add');
  await expect(page.getByText('1 item added to 2024/Best')).toBeVisible();
  await button(page, 'Rename or move album').click();
  await submit('2024/Trip', 'Save');
  await expect(page.getByText('In 2024')).toBeVisible();
  await tile(page, 'clip.mp4').click();
  await button(page, 'Take out').click();
  await expect(page.getByRole('option')).toHaveCount(2);
  await button(page, 'Back').click();
  await button(page, 'New album…').click();
  await submit('2024/Next', 'Create');
  await expect(page.locator('.album-card')).toContainText([
    /All photos 3 items/,
    /Best 1 item/,
    /Next Empty/,
    /Trip 2/,
  ]);
  await button(page, 'Back').click();
  await expect(page.locator('.album-card')).toContainText([/2024 3 albums · 3 items/, /Camera/]);

  await test.step('the theme switches at once, and stays', async () => {
    const isDark = async () => {
      const clip = { x: 2, y: 2, width: 1, height: 1 };
      const [red] = await sharp(await page.screenshot({ clip }))
        .raw()
        .toBuffer();
      return red < 128;
    };
    const theme = (name: string) => page.getByRole('radio', { name });
    await goTo('Settings');
    for (const name of ['Light', 'Dark']) {
      await theme(name).click();
      await expect.poll(isDark).toBe(name === 'Dark');
    }
    await page.reload();
    await goTo('Settings');
    await expect(theme('Dark')).toBeChecked();
    expect(await isDark()).toBe(true);
    await theme('System').click();
    await expect.poll(() => electron.evaluate(({ nativeTheme }) => nativeTheme.themeSource)).toBe('system');
  });
});

test('the viewer zooms to the original, plays and seeks a video, and says where copies are', async ({
  launch,
  place,
}) => {
  const photo = await samplePhoto({
    seed: 1,
    width: 1800,
    height: 2400,
    orientation: 6,
    takenAt: '2024-06-01T10:00:00',
  });
  // Padding puts the video's index beyond the first pieces that are served.
  const clip = await sampleVideo({ seed: 2, width: 320, height: 240, takenAt: '2024-05-01T10:00:00Z' });
  const padding = randomBytes(9_000_000);
  padding.writeUInt32BE(padding.length);
  padding.write('free', 4);
  const index = clip.lastIndexOf('moov') - 4;
  place.put(`${CAMERA}/a.jpg`, photo);
  place.put(`${CAMERA}/b.mp4`, Buffer.concat([clip.subarray(0, index), padding, clip.subarray(index)]));
  place.put(`${CAMERA}/c.mp4`, 'not a video');
  const window = await launch();
  const { page } = window;
  await linkFolder(window, place.folder);
  await reviewAndApply(page, 3);
  await window.goTo('Photos');
  await tile(page, 'a.jpg').dblclick();

  const viewer = page.getByRole('dialog');
  const picture = viewer.getByRole('img', { name: 'a.jpg' });
  await expect(picture).toHaveJSProperty('naturalWidth', 2048);
  await expect(viewer).toContainText('2400 × 1800');
  await expect(viewer).toContainText(sha256(photo));
  await expect(viewer.getByRole('listitem')).toHaveText([
    /^Your library Original in Camera Bytes checked /,
    /^Old phone Original, at DCIM\/Camera\/a\.jpg Bytes checked just now$/,
  ]);
  await page.keyboard.press('+');
  await expect(picture).toHaveJSProperty('naturalWidth', 2400);
  await page.keyboard.press('ArrowRight');
  await expect(viewer).toHaveAccessibleName('a.jpg');
  await page.keyboard.press('0');

  await window.electron.evaluate(({ shell }) => {
    shell.showItemInFolder = (path) => Object.assign(globalThis, { shown: path });
  });
  await button(page, 'Show in folder').click();
  await expect
    .poll(() => window.electron.evaluate(() => globalThis.shown))
    .toBe(join(place.library, 'Albums/Camera/a.jpg'));

  await page.keyboard.press('ArrowRight');
  const video = viewer.locator('video');
  await expect(video).toHaveJSProperty('videoWidth', 320);
  await expect(video).toHaveJSProperty('ended', true);
  await video.evaluate((player) => Object.assign(player, { currentTime: 1 }));
  await expect(video).toHaveJSProperty('seeking', false);
  await expect(video).toHaveJSProperty('currentTime', 1);
  await page.keyboard.press('End');
  const unplayable = viewer.getByText('ffmpeg could not play this video.');
  await expect(unplayable).toBeVisible();
  // Keys that are sent together reach the page ahead of a dialog's `close` event.
  for (let round = 0; round < 5; round++) {
    await Promise.all([page.keyboard.press('Escape'), page.keyboard.press('Enter')]);
    await expect(unplayable).toBeVisible();
    await expect(viewer).toHaveAccessibleName('c.mp4');
  }
});

test('HEVC and 3GP play through ffmpeg, with seeking, and the keys work on any video', async ({
  launch,
  place,
}) => {
  test.skip(process.platform !== 'linux', 'Elsewhere the system may decode HEVC itself');
  const [hevc, old, plain] = await Promise.all([
    encoded('-s 320x240 -r 2 -t 600 -c:v libx265 -preset ultrafast -g 20 -tag:v hvc1 -c:a aac -f mp4'),
    encoded('-s 176x144 -t 2 -c:v h263 -an -f 3gp'),
    encoded('-s 160x120 -t 120 -c:v libx264 -preset ultrafast -pix_fmt yuv420p -an -f mp4'),
  ]);
  const name = `-i $(touch x) 'a' <b>.mp4`;
  await seed(place.library, [
    ['Trip', 'plain.mp4', '2024-05-04T10:00:00', plain],
    ['Trip', name, '2024-05-03T10:00:00', hevc],
    ['Trip', 'old.3gp', '2024-05-02T10:00:00', old],
  ]);
  // The window's only ffmpeg notes the id of each process that converts.
  const [bin, started] = [join(place.dir, 'tools'), join(place.dir, 'started')];
  mkdirSync(bin);
  const script = `#!/bin/sh\ncase "$*" in *libx264*) echo $$ >> '${started}';; esac\nexec '${findFfmpeg()}' "$@"\n`;
  writeFileSync(join(bin, 'ffmpeg'), script, { mode: 0o755 });
  const conversions = () =>
    readFileSync(started, 'utf8')
      .trim()
      .split('\n')
      .map((pid) => existsSync(`/proc/${pid}`));
  const { page, goTo } = await launch({ env: { PATH: bin } });
  const viewer = page.getByRole('dialog');
  const video = viewer.locator('video');
  const time = () => video.evaluate((player: HTMLVideoElement) => player.currentTime);
  async function expectPlayingAt(second: number) {
    await expect.poll(time).toBeGreaterThan(second + 0.2);
    await expect(video).toHaveJSProperty('paused', false);
  }
  await goTo('Photos');
  await tile(page, 'plain.mp4').dblclick();

  await test.step('Space pauses a video just opened, and the arrows step after a click on it', async () => {
    await expectPlayingAt(0);
    await page.keyboard.press('Space');
    await expect(video).toHaveJSProperty('paused', true);
    const paused = await time();
    await page.keyboard.press('Shift+ArrowRight');
    await expect.poll(time).toBeCloseTo(paused + 5, 0);
    await video.click();
    await expect(video).toHaveJSProperty('paused', false);
    await page.keyboard.press('Space');
    await expect(video).toHaveJSProperty('paused', true);
    await page.keyboard.press('ArrowRight');
    await expect(viewer).toHaveAccessibleName(name);
  });

  await test.step('HEVC plays with its sound, and seeks by the player’s own bar', async () => {
    await expect(video).toHaveJSProperty('videoWidth', 320);
    await expectPlayingAt(0);
    expect(await video.evaluate((player) => player.duration)).toBeCloseTo(600, -1);
    expect(await video.evaluate((player) => player.webkitAudioDecodedByteCount)).toBeGreaterThan(0);
    const { width, height } = await video.boundingBox();
    await video.hover();
    await video.click({ position: { x: width / 2, y: height - 22 } });
    await expect.poll(time).toBeGreaterThan(280);
    await expectPlayingAt(await time());
    // The picture is red for its first two minutes, and then blue.
    const shot = await sharp(await video.screenshot())
      .extract({ left: 200, top: 200, width: 1, height: 1 })
      .raw()
      .toBuffer();
    expect(shot[2] - shot[0]).toBeGreaterThan(200);
    await expect.poll(conversions).toEqual([false, true]);

    await video.evaluate((player) => Object.assign(player, { currentTime: player.duration }));
    await expect(video).toHaveJSProperty('ended', true);
    await video.evaluate((player) => Object.assign(player, { currentTime: 50 }));
    await page.keyboard.press('Space');
    await expectPlayingAt(50);
    expect(await time()).toBeLessThan(120);
  });

  await test.step('moving on ends ffmpeg, and so does closing the viewer', async () => {
    await page.keyboard.press('ArrowRight');
    // Its pixels are not square.
    await expect(video).toHaveJSProperty('videoWidth', 192);
    await expect(video).toHaveJSProperty('ended', true);
    expect(conversions()).not.toContain(true);
    await page.keyboard.press('ArrowLeft');
    await expect.poll(conversions).toContain(true);
    await page.keyboard.press('Escape');
    await expect.poll(conversions).not.toContain(true);
  });

  await test.step('without ffmpeg it shows the poster, and says what to install', async () => {
    rmSync(join(bin, 'ffmpeg'));
    await tile(page, 'old.3gp').dblclick();
    await expect(viewer.getByRole('alert')).toContainText(
      /needs ffmpeg to play\. Install it .*install ffmpeg/,
    );
    await expect(viewer.getByRole('img', { name: 'old.3gp' })).toHaveJSProperty('naturalWidth', 192);
  });

  async function encoded(options: string) {
    const file = join(place.dir, `${randomBytes(4).toString('hex')}.video`);
    const picture = "color=red:s=64x48:r=2,drawbox=c=blue:t=fill:enable='gte(t,120)'";
    const inputs = ['-f', 'lavfi', '-i', picture, '-f', 'lavfi', '-i', 'anullsrc=r=8000:cl=mono'];
    await promisify(execFile)('ffmpeg', ['-v', 'error', ...inputs, ...options.split(' '), file]);
    return readFileSync(file);
  }
});

test('a selection is exported, and sent to a phone only once it is reviewed', async ({
  rig,
  launch,
  place,
}) => {
  const [a, b, c, namesake] = await Promise.all([1, 2, 3, 4].map(smallPhoto));
  await seed(place.library, [
    ['Trip', 'a.jpg', '2024-05-03T10:00:00', a],
    ['Trip', 'b.jpg', '2024-05-02T10:00:00', b],
    ['Other', 'c.jpg', '2024-05-01T10:00:00', c],
    ['Other', 'c.dng', '2024-05-01T10:00:00'],
    ['Other', 'older.jpg', '2023-05-01T10:00:00'],
  ]);
  rig.put('Pictures/Albumen/a.jpg', namesake, LONG_AGO);
  const { page, goTo, pickFolder } = await launch({ env: rig.env });
  await heading(page, 'Rig Phone').waitFor();
  await goTo('Photos');
  await page.getByRole('searchbox').fill('2024');
  await expect(summary(page)).toContainText('3 items');
  await expect(button(page, 'Export…')).toBeDisabled();
  await tile(page, 'a.jpg').click();
  await tile(page, 'c.jpg').click({ modifiers: ['ControlOrMeta'] });

  await expect(tile(page, 'c.jpg')).toContainText('RAW');
  const pair = { 'c.jpg': sha256(c), 'c.dng': sha256('c.dng') };

  const out = join(place.dir, 'out');
  mkdirSync(out);
  await pickFolder(out);
  await button(page, 'Export…').click();
  await expect(toast(page, '3 originals exported')).toBeVisible();
  expect([hashesIn(join(out, 'Trip')), hashesIn(join(out, 'Other'))]).toEqual([{ 'a.jpg': sha256(a) }, pair]);

  await button(page, 'Send to phone…').click();
  await button(page, 'Review').click();
  await expect(button(page, 'Apply 3 changes')).toBeVisible();
  const onPhone = () => hashesIn(rig.hostPath('Pictures/Albumen'));
  expect(onPhone()).toEqual({ 'a.jpg': sha256(namesake) });
  await apply(page, 3);
  expect(onPhone()).toEqual({ 'a.jpg': sha256(namesake), 'a (2).jpg': sha256(a), ...pair });

  await expect(page.getByRole('searchbox')).toHaveValue('2024');
  await expect(summary(page)).toContainText('3 items');
  await tile(page, 'c.jpg').dblclick();
  await expect(page.getByRole('dialog').getByRole('listitem').last()).toHaveText(
    /^Rig Phone Original, at Pictures\/Albumen\/c\.jpg/,
  );
  await button(page, 'DNG').click();
  await expect(page.getByRole('dialog', { name: 'c.dng' })).toBeVisible();
  await page.getByRole('dialog').getByRole('button', { name: 'Send to phone…' }).click();
  await page.getByLabel('Folder on the phone').fill('../outside');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('main').getByRole('alert')).toContainText('is not a path in the phone');
});
