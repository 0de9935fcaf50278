import { readdirSync, rmSync, statfsSync, statSync, writeFileSync } from 'node:fs';
import { samplePhoto } from '../../scripts/samples/photo.ts';
import { OFFLOAD_NOTICE } from '../../src/shared/plan.ts';
import { rawFile, screenshot } from '../media/fixtures/kinds.ts';
import { CAMERA, hashesIn, LONG_AGO, sha256 } from '../support/files.ts';
import { RIG_CARD } from '../support/rig.ts';
import { expect, test } from './support/fixture.ts';
import { albumIn } from './support/library.ts';
import {
  apply,
  button,
  heading,
  linkCamera,
  linkFolder,
  reviewAndApply,
  smallPhoto,
} from './support/steps.ts';

test('freeing space leaves previews, and the originals come back byte for byte', async ({ rig, launch }) => {
  for (const seed of [1, 2, 3]) {
    rig.put(`${CAMERA}/${seed}.jpg`, await samplePhoto({ seed, width: 3200, height: 2400 }), LONG_AGO + seed);
  }
  const originals = hashesIn(rig.hostPath(CAMERA));
  const stats = () => statSync(rig.hostPath(`${CAMERA}/2.jpg`));
  const { size, mtimeMs } = stats();
  const { page, goTo } = await launch({ env: rig.env });
  await linkCamera(page);
  await reviewAndApply(page, 3);
  await goTo('Camera');

  await page.getByRole('option', { name: '2.jpg' }).click();
  await button(page, 'Free up space').click();
  await expect(page.getByText(OFFLOAD_NOTICE[0])).toBeVisible();
  await expect(page.getByText('Albumen first tests the phone')).toBeVisible();
  await expect(page.getByText(/^Frees about [\d.]+\s[kM]B on the phone\.$/)).toBeVisible();
  await apply(page, 1);
  await expect(page.getByRole('option', { name: 'Preview' })).toHaveCount(1);
  expect(stats().size).toBeLessThan(size / 2);
  expect(hashesIn(rig.hostPath(CAMERA))).toEqual({ ...originals, '2.jpg': expect.any(String) });

  await button(page, 'Select all').click();
  await button(page, 'Free up space').click();
  await expect(page.getByRole('checkbox', { name: /^Ignore the keep rules/ })).not.toBeChecked();
  await expect(button(page, 'Apply 2 changes')).toBeVisible();
  await expect(page.getByText(OFFLOAD_NOTICE[0])).toBeHidden();
  await apply(page, 2);
  await expect(page.getByRole('option', { name: 'Preview' })).toHaveCount(3);

  await button(page, 'Bring back originals').click();
  await apply(page, 3);
  await expect(page.getByRole('option', { name: 'Backed up' })).toHaveCount(3);
  expect(hashesIn(rig.hostPath(CAMERA))).toEqual(originals);
  expect(stats().mtimeMs).toBe(mtimeMs);

  rig.setTool('sha256sum', 'exit 1');
  await goTo('Rig Phone');
  await button(page, 'Phone options').click();
  await button(page, 'Test…').click();
  await expect(page.getByRole('dialog')).toContainText('sha256sum gives no hash.');
  await button(page, 'Copy report').click();
  await expect(page.getByText('Report copied')).toBeAttached();
});

test('a screenshot and a raw file are freed once chosen, and come back', async ({ launch, place }) => {
  const { folder } = place;
  const files = {
    's.png': await (await screenshot()).png().toBuffer(),
    'a.dng': rawFile([]),
    'a.jpg': await samplePhoto({ seed: 1, width: 320, height: 240, takenAt: '2021-05-06T07:08:09' }),
  };
  for (const [name, bytes] of Object.entries(files)) place.put(`${CAMERA}/${name}`, bytes);
  const onPhone = () => hashesIn(`${folder}/${CAMERA}`);
  const window = await launch();
  const { page, goTo } = window;
  await linkFolder(window, folder);
  await reviewAndApply(page, 3);
  await goTo('Settings');
  await page.getByRole('combobox', { name: 'Screenshots' }).selectOption({ label: 'Swap for previews' });
  await page.getByRole('combobox', { name: 'Raw files' }).selectOption({ label: 'Leave the JPEG' });
  await expect(page.getByText('leaves nothing more')).toBeVisible();

  await goTo('Camera');
  await button(page, 'Free up space').click();
  await expect(page.getByText('it leaves no preview: a.jpg shows')).toBeVisible();
  await apply(page, 3);
  expect(Object.keys(onPhone()).sort()).toEqual(['a.jpg', 's.png.jpg']);
  await page.getByRole('option', { name: 'a.dng' }).click();
  await button(page, 'Bring back originals').click();
  await apply(page, 1);
  expect(onPhone()['a.dng']).toBe(sha256(files['a.dng']));
});

test('a mirror brings a library album to a new phone, and backs up what is added there', async ({
  rig,
  launch,
  place,
}) => {
  for (const seed of [2, 3]) place.put(`${CAMERA}/old ${seed}.jpg`, await smallPhoto(seed));
  const window = await launch({ env: rig.env });
  const { page, goTo } = window;
  await expect(heading(page, 'Rig Phone')).toBeVisible();
  await linkFolder(window, place.folder);
  await reviewAndApply(page, 2);

  await goTo('Rig Phone');
  await button(page, 'Add from library…').click();
  await button(page, 'Link album').click();
  await reviewAndApply(page, 2);
  rig.put(`${CAMERA}/new.jpg`, await smallPhoto(1), LONG_AGO);
  await button(page, 'Check again').click();
  await reviewAndApply(page, 1);
  await expect(heading(page, 'Linked albums are backed up')).toBeVisible();
  const onPhone = hashesIn(rig.hostPath(CAMERA));
  expect(Object.keys(onPhone)).toEqual(['new.jpg', 'old 2.jpg', 'old 3.jpg']);
  expect(onPhone).toEqual(albumIn(place.library, 'Camera'));
});

test.describe('a small card', () => {
  test.use({ rigOptions: { cardSize: 12_000_000, javaMs: 0 } });

  test('is brought to a stated free space, oldest first, once and then as a rule', async ({
    rig,
    launch,
  }) => {
    const folder = `${RIG_CARD}/${CAMERA}`;
    const years = [2019, 2016, 2018, 2017];
    for (const year of years) {
      const photo = await samplePhoto({
        seed: year,
        width: 2400,
        height: 1800,
        takenAt: `${year}-05-06T07:08:09`,
      });
      // What follows the picture, as in a motion photo, brings each to a known size.
      rig.put(`${folder}/${years.indexOf(year)}.jpg`, Buffer.concat([photo], 2_500_000), LONG_AGO);
    }
    const swapped = () =>
      years.filter((_, at) => statSync(rig.hostPath(`${folder}/${at}.jpg`)).size < 2_500_000);
    const free = () => statfsSync(rig.hostPath(folder)).bavail * statfsSync(rig.hostPath(folder)).bsize;
    const originals = hashesIn(rig.hostPath(folder));
    const { page, goTo } = await launch({ env: rig.env });
    await linkCamera(page);
    await reviewAndApply(page, 4);

    await button(page, 'Free up space').click();
    await page.getByText('Only until there is room…').click();
    await page.getByLabel('Free space', { exact: true }).fill('3 MB');
    await button(page, 'Review').click();
    await expect(button(page, 'Apply 1 change')).toBeVisible();
    await apply(page, 1);
    expect(swapped()).toEqual([2016]);
    expect(free()).toBeGreaterThanOrEqual(3e6);

    await button(page, 'Phone options').click();
    await button(page, 'Turn on…').click();
    await page.getByLabel('Free space', { exact: true }).fill('7 MB');
    await button(page, 'Save').click();
    await reviewAndApply(page, 2);
    expect(swapped()).toEqual([2016, 2018, 2017]);
    expect(free()).toBeGreaterThanOrEqual(7e6);

    await test.step('on a full phone the originals that fit come back, and the other previews stay', async () => {
      const filler = rig.hostPath(`${RIG_CARD}/filler`);
      writeFileSync(filler, Buffer.alloc(free() - 3_500_000));
      const before = hashesIn(rig.hostPath(folder));
      await goTo('Camera');
      await button(page, 'Bring back originals').click();
      await expect(page.getByRole('alert')).toContainText('not enough free space on the phone');
      await button(page, 'Apply 3 changes').click();
      await expect(heading(page, 'Done, but 2 failed')).toBeVisible();
      await expect(page.getByText('Make room on the phone').first()).toBeVisible();
      expect(swapped()).toHaveLength(2);
      expect(readdirSync(rig.hostPath(folder)).sort()).toEqual(Object.keys(originals));
      for (const [name, hash] of Object.entries(hashesIn(rig.hostPath(folder))))
        expect([before[name], originals[name]]).toContain(hash);

      rmSync(filler);
      await button(page, 'Done').click();
      await button(page, 'Bring back originals').click();
      await apply(page, 2);
      expect(hashesIn(rig.hostPath(folder))).toEqual(originals);
    });
  });
});

test.describe('an album of 500 photos', () => {
  test.use({ rigOptions: { plain: true } });

  test('is carried as previews, and one comes back byte for byte', async ({ rig, launch, place }) => {
    test.slow();
    const photo = await smallPhoto(1);
    // What follows the picture makes each one different, and large enough for a preview.
    const original = (at: number) => Buffer.concat([photo, Buffer.from(`${at}`.padEnd(2 * photo.length))]);
    for (let at = 0; at < 500; at++) place.put(`${CAMERA}/${at}.jpg`, original(at));
    const window = await launch({ env: rig.env });
    const { page, goTo } = window;
    await expect(heading(page, 'Rig Phone')).toBeVisible();
    await linkFolder(window, place.folder);
    await reviewAndApply(page, 500);

    await goTo('Rig Phone');
    await button(page, 'Add from library…').click();
    await page.getByText('Send as previews').click();
    await button(page, 'Link album').click();
    await button(page, 'Review changes').click();
    await button(page, 'Apply 500 changes').click();
    await expect(heading(page, 'All done')).toBeVisible({ timeout: 400_000 });
    await button(page, 'Done').click();
    await expect(heading(page, 'Linked albums are backed up')).toBeVisible();
    const names = Object.keys(hashesIn(rig.hostPath(CAMERA)));
    const sizes = names.map((name) => statSync(rig.hostPath(`${CAMERA}/${name}`)).size);
    expect(sizes.filter((size) => size < 2 * photo.length)).toHaveLength(500);

    await page
      .getByRole('main')
      .getByRole('button', { name: /^Camera/ })
      .first()
      .click();
    await page.getByRole('option', { name: 'Preview' }).first().click();
    await button(page, 'Bring back originals').click();
    await apply(page, 1);
    const library = albumIn(place.library, 'Camera');
    const onPhone = hashesIn(rig.hostPath(CAMERA));
    expect(names.filter((name) => onPhone[name] === library[name])).toHaveLength(1);
  });
});
