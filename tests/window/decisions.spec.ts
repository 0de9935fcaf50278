import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { samplePhoto } from '../../scripts/samples/photo.ts';
import { originalsOf } from '../library/disk.ts';
import { add, asPhoto } from '../library/steps.ts';
import { CAMERA, hashesIn, LONG_AGO, sha256 } from '../support/files.ts';
import { buildIncident, INCIDENT_ALBUM, store } from '../support/incident.ts';
import { expect, test } from './support/fixture.ts';
import { albumIn, cropped, greyed, inLibrary, storedIn, storeEdit } from './support/library.ts';
import {
  button,
  figure,
  heading,
  linkCamera,
  linkFolder,
  reviewAndApply,
  smallPhoto,
  summary,
  toast,
  waiting,
} from './support/steps.ts';

const LIBRARIES = [
  { where: '', onServer: false },
  { where: ', on a server', onServer: true },
];

for (const { where, onServer } of LIBRARIES) {
  test(`an approved edit replaces its original, and the other answers lose nothing${where}`, async ({
    rig,
    launch,
    place,
  }) => {
    const names = ['a.jpg', 'b.jpg', 'c.jpg', 'd.jpg'];
    const originals = await Promise.all(
      names.map((_, seed) => samplePhoto({ seed, width: 640, height: 480 })),
    );
    const edits = await Promise.all(originals.map((photo) => cropped(photo, 520, 400)));
    const [old, edited] = [originals.map(sha256), edits.map(sha256)];
    for (const [n, name] of names.entries()) rig.put(`${CAMERA}/${name}`, originals[n], LONG_AGO);
    const { page, goTo } = await launch({ env: rig.env, onServer });
    await linkCamera(page);
    await reviewAndApply(page, 4);
    for (const [n, name] of names.entries()) rig.put(`${CAMERA}/${name}`, edits[n], LONG_AGO + 60);
    await button(page, 'Check again').click();
    await waiting(page, 'Replacements', 4).click();

    await expect(heading(page, 'a.jpg')).toBeVisible();
    await expect(page.getByText('1 of 4')).toBeVisible();
    await expect(figure(page, 'In your library')).toContainText('640 × 480');
    await expect(figure(page, 'The edit')).toContainText('520 × 400');
    await expect(figure(page, 'The edit').getByRole('img')).toHaveJSProperty('naturalWidth', 520);
    await figure(page, 'The edit').getByRole('application').press('+');
    await expect(button(page, '1.5×')).toBeVisible();
    await button(page, 'Replace').dblclick();
    await expect(heading(page, 'b.jpg')).toBeVisible();
    await expect(toast(page, 'Replaced 1 photo')).toBeVisible();
    expect(albumIn(place.library, 'Camera')).toMatchObject({ 'a.jpg': edited[0], 'b.jpg': old[1] });

    await page.getByRole('radio', { name: 'All at once' }).check();
    await expect(summary(page)).toHaveText('3 edits');
    await page.getByRole('option', { name: 'b.jpg' }).click();
    await page.getByRole('option', { name: 'd.jpg' }).click({ modifiers: ['ControlOrMeta'] });
    await button(page, 'Keep both').click();
    await expect(heading(page, 'c.jpg')).toBeVisible();
    await button(page, 'Keep the old one').click();
    await expect(heading(page, 'No edits are waiting')).toBeVisible();
    expect(await storedIn(place.library)).toEqual({
      [old[0]]: 'trashed',
      [edited[2]]: 'declined',
      ...Object.fromEntries(
        [edited[0], old[1], edited[1], old[2], old[3], edited[3]].map((hash) => [hash, 'current']),
      ),
    });
    expect(Object.values(hashesIn(rig.hostPath(CAMERA)))).toEqual(edited);

    await goTo('Camera');
    await page.getByRole('option', { name: 'a.jpg' }).dblclick();
    await button(page, 'Versions 2').click();
    await page.getByRole('option', { name: 'Version 1' }).click();
    await button(page, 'Revert to version 1').click();
    await expect(toast(page, 'Version 1 of a.jpg is current')).toBeVisible();
    expect(albumIn(place.library, 'Camera')['a.jpg']).toBe(old[0]);
    expect(await storedIn(place.library)).toMatchObject({ [edited[0]]: 'previous' });
  });
}

test('an unticked edit is stored, and a decline can be undone after its file is gone', async ({
  launch,
  place,
}) => {
  const original = await samplePhoto({ seed: 1, width: 640, height: 480 });
  const edit = await cropped(original, 520, 400);
  place.put(`${CAMERA}/a.jpg`, original);
  place.put(`${CAMERA}/b.jpg`, await smallPhoto(2));
  const window = await launch();
  const { page } = window;
  const stateOfEdit = async () => (await storedIn(place.library))[sha256(edit)];
  await linkFolder(window, place.folder);
  await reviewAndApply(page, 2);
  place.put(`${CAMERA}/a.jpg`, edit, LONG_AGO + 60);
  await button(page, 'Check again').click();
  await expect(waiting(page, 'Replacements', 1)).toBeVisible();
  await reviewAndApply(page, 1);
  expect(await stateOfEdit()).toBe('waiting');

  rmSync(join(place.folder, CAMERA, 'a.jpg'));
  await button(page, 'Check again').click();
  await waiting(page, 'Replacements', 1).click();
  await expect(figure(page, 'The edit')).toContainText('520 × 400');
  await expect(page.getByText('Your library has the edit')).toBeVisible();
  await button(page, 'Keep the old one').click();
  await expect(heading(page, 'No edits are waiting')).toBeVisible();
  expect(await stateOfEdit()).toBe('declined');

  await page.getByRole('radio', { name: 'Declined' }).check();
  await button(page, 'Ask me again').click();
  await expect(waiting(page, 'Replacements', 1)).toBeVisible();
  await window.goTo('Photos');
  await page.getByRole('option', { name: 'a.jpg' }).dblclick();
  await button(page, 'Versions 2').click();
  await page.getByRole('option', { name: 'Version 2 · Waiting' }).click();
  await button(page, 'Replace').click();
  await expect(toast(page, 'Version 2 of a.jpg is current')).toBeVisible();
  expect(albumIn(place.library, 'Camera')['a.jpg']).toBe(sha256(edit));
});

test('an edit of a photo changed elsewhere becomes a conflict, which a person settles', async ({
  launch,
  place,
}) => {
  const original = await samplePhoto({ seed: 1, width: 640, height: 480 });
  const [here, elsewhere] = [await cropped(original, 520, 400), await greyed(original)];
  place.put(`${CAMERA}/a.jpg`, original);
  const window = await launch();
  const { page } = window;
  await linkFolder(window, place.folder);
  await reviewAndApply(page, 1);
  await inLibrary(place.library, async (library) => {
    const [photo] = (await library.changes(null)).photos;
    await storeEdit(library, { photo, versionId: photo.versionId }, elsewhere, 'Tablet');
  });
  place.put(`${CAMERA}/a.jpg`, here, LONG_AGO + 60);
  await button(page, 'Check again').click();

  await waiting(page, 'Replacements', 1).click();
  await expect(page.getByText('it becomes a conflict')).toBeVisible();
  await button(page, 'Save as a conflict').click();
  await expect(toast(page, 'Saved 1 edit as a conflict')).toBeVisible();
  await waiting(page, 'Conflicts', 1).click();
  await expect(figure(page, 'From Tablet')).toContainText('Current');
  await figure(page, 'From Old phone').getByRole('button', { name: 'Keep this one' }).click();
  await expect(toast(page, 'Conflict settled')).toBeVisible();
  await expect(heading(page, 'No conflicts')).toBeVisible();
  expect(albumIn(place.library, 'Camera')).toEqual({ 'a.jpg': sha256(here) });
  expect(await storedIn(place.library)).toMatchObject({ [sha256(elsewhere)]: 'trashed' });
});

test('a shrunken copy waits in quarantine, and is saved aside when the original is put back', async ({
  rig,
  launch,
  place,
}) => {
  const original = await samplePhoto({ seed: 2 });
  const shrunken = await sharp(original).resize(400).toBuffer();
  rig.put(`${CAMERA}/a.jpg`, original, LONG_AGO);
  const { page } = await launch({ env: rig.env });
  await linkCamera(page);
  await reviewAndApply(page, 1);
  rig.put(`${CAMERA}/a.jpg`, shrunken, LONG_AGO + 60);
  await button(page, 'Check again').click();
  await reviewAndApply(page, 1);

  await waiting(page, 'Quarantine', 1).click();
  await expect(figure(page, 'In your library')).toContainText('1600 × 1200');
  await expect(figure(page, 'On Rig Phone')).toContainText('400 × 300');
  await rig.unplug();
  const putBack = button(page, 'Bring back the original');
  await expect(putBack).toBeDisabled();
  await expect(putBack).toHaveAccessibleDescription(/^Connect Rig Phone first\./);
  await button(page, 'Leave it out').click();
  await expect(
    page.getByRole('status').getByText('a.jpg stays on the phone and is not backed up.'),
  ).toBeVisible();

  await rig.plug();
  await page.getByRole('radio', { name: 'Left out' }).check();
  await putBack.click();
  await expect(page.getByRole('status').getByText('in the library, as Rescued/a.jpg')).toBeVisible();
  await expect(heading(page, 'Nothing is waiting in quarantine')).toBeVisible();
  expect(hashesIn(rig.hostPath(CAMERA))).toEqual({ 'a.jpg': sha256(original) });
  expect(albumIn(place.library, 'Rescued')).toEqual({ 'a.jpg': sha256(shrunken) });
});

for (const { where, onServer } of LIBRARIES) {
  test(`the trash restores from its list and its banner, and is emptied only of what was shown${where}`, async ({
    launch,
    place,
  }) => {
    const hashes: Record<string, string> = {};
    const stored = await inLibrary(place.library, async (library) => {
      const receipts = {};
      for (const [seed, name] of ['beach 1', 'beach 2', 'blurred', 'late', 'previewed'].entries()) {
        const bytes = await smallPhoto(seed);
        const { photo, versionId } = await store(library, bytes, asPhoto(`${name}.jpg`, 'Trip'));
        hashes[`${name}.jpg`] = sha256(bytes);
        receipts[name] = { photoId: photo.id, versionId };
        if (seed < 3) await library.trash(photo.id, versionId, 'deleted');
      }
      const pin = {
        phoneId: 'away',
        path: 'Trip/previewed.jpg',
        previewSha256: '0'.repeat(64),
        previewSize: 1,
      };
      await library.pin(receipts.previewed.versionId, pin, { live: true });
      return receipts;
    });
    const { page, goTo, call } = await launch({ onServer });
    const banner = page.getByText('The last copy of previewed.jpg is in the trash.');
    await goTo('Trash');
    await page.getByRole('searchbox').fill('trip BEACH');
    await expect(page.getByRole('option')).toHaveCount(2);
    await button(page, 'Select all').click();
    await button(page, 'Restore').click();
    await expect(toast(page, 'Restored 2 items')).toContainText('checksum confirmed');
    await page.getByRole('searchbox').clear();
    await expect(banner).toBeHidden();

    await call('trash.put', { photoId: stored.previewed.photoId });
    await expect(page.getByRole('option', { name: 'previewed.jpg' })).toContainText('Last copy');
    await expect(summary(page)).toContainText('2 items');
    await button(page, 'Empty the trash…').click();
    await expect(page.getByRole('dialog')).toContainText(/1 item .* deleted for good.*blurred\.jpg/);
    await call('trash.put', { photoId: stored.late.photoId });
    await button(page, 'Delete for good').click();
    await expect(toast(page, 'This has changed since it was shown.')).toBeVisible();
    await expect(summary(page)).toContainText('3 items');

    await button(page, 'Empty the trash…').click();
    await expect(page.getByRole('dialog')).toContainText(/1 original will be spared.*previewed\.jpg/);
    await button(page, 'Delete for good').click();
    await expect(toast(page, 'Deleted 2 files for good')).toContainText('Spared 1 original');
    await goTo('Settings');
    await expect(banner).toBeVisible();
    await button(page, 'Restore it').click();
    await expect(toast(page, 'previewed.jpg is back in Trip')).toBeVisible();
    await expect(banner).toBeHidden();
    const { 'blurred.jpg': _blurred, 'late.jpg': _late, ...kept } = hashes;
    expect(albumIn(place.library, 'Trip')).toEqual(kept);
    expect(Object.keys(await storedIn(place.library)).sort()).toEqual(Object.values(kept).sort());
  });
}

test('Repair swaps both previews of the incident for their originals', async ({ launch, place }) => {
  const damaged = await inLibrary(place.library, buildIncident);
  const { page, goTo } = await launch();
  await goTo('Trash');
  await button(page, 'Empty the trash…').click();
  await expect(page.getByRole('dialog')).toContainText('2 originals will be spared');
  await expect(button(page, 'Delete for good')).toBeDisabled();
  await button(page, 'Go to Repair').click();
  await button(page, 'Check the library').click();
  await expect(page.getByText(`It is stamped as a preview of ${damaged[0].name}.`)).toBeVisible();
  await button(page, 'Repair all 2').click();
  await expect(page.getByText('Repaired 2 photos.')).toBeVisible();

  const states = await storedIn(place.library);
  for (const { name, original, preview } of damaged) {
    await page.getByRole('option', { name }).click();
    for (const [row, bytes] of Object.entries({ Before: preview, After: original })) {
      const figures = `${bytes.length.toLocaleString('en')} bytes${sha256(bytes)}`;
      await expect(page.getByRole('row', { name: row })).toContainText(figures);
    }
    expect([states[sha256(original)], states[sha256(preview)]]).toEqual(['current', 'trashed']);
  }
  expect(albumIn(place.library, INCIDENT_ALBUM)).toEqual(
    Object.fromEntries(damaged.map(({ name, original }) => [name, sha256(original)])),
  );
  await button(page, 'Check again').click();
  await expect(heading(page, 'Nothing needs repair')).toBeVisible();
});

test('emptying the trash spares displaced originals, until they are asked for too', async ({
  launch,
  place,
}) => {
  const damaged = await inLibrary(place.library, async (library) => {
    const { photo, versionId } = await store(library, await smallPhoto(1), asPhoto('blurred.jpg'));
    await library.trash(photo.id, versionId, 'deleted');
    return buildIncident(library);
  });
  const inTrash = async () =>
    Object.entries(await storedIn(place.library)).flatMap(([hash, state]) =>
      state === 'trashed' ? hash : [],
    );
  const { page, goTo } = await launch();
  const dialog = page.getByRole('dialog');
  await goTo('Trash');
  await button(page, 'Empty the trash…').click();
  await expect(dialog).toContainText(/1 item .* deleted for good.*2 originals will be spared/);
  await button(page, 'Delete for good').click();
  await expect(toast(page, 'Deleted 1 file')).toContainText('Spared 2 originals that Repair can put back.');
  expect((await inTrash()).sort()).toEqual(damaged.map(({ original }) => sha256(original)).sort());

  await expect(summary(page)).toContainText('2 items');
  await button(page, 'Empty the trash…').click();
  await dialog.getByRole('checkbox', { name: 'Delete these originals too' }).check();
  await expect(dialog).toContainText(/2 items .* deleted for good.*2 originals will be lost/);
  await button(page, 'Delete for good').click();
  await expect(toast(page, 'Deleted 2 files')).toBeVisible();
  expect(await inTrash()).toEqual([]);
});

test('the far end of a long trash opens at once from the keyboard', async ({ launch, place }) => {
  await inLibrary(place.library, async (library) => {
    const trash = async (name: string) => {
      const { id, versionId } = await add(library, name, name);
      await library.trash(id, versionId, 'deleted');
    };
    await trash('oldest.jpg');
    await Promise.all(Array.from({ length: 120 }, (_, n) => trash(`${n}.jpg`)));
  });
  const { page, goTo } = await launch();
  await goTo('Trash');
  await page.getByRole('listbox').focus();
  await Promise.all([page.keyboard.press('End'), page.keyboard.press('Enter')]);
  await expect(page.getByRole('dialog')).toHaveAccessibleName('oldest.jpg');
});

test('what could not be checked outlives expiry and emptying, until it is asked for too', async ({
  launch,
  place,
}) => {
  const [lost] = await inLibrary(place.library, async (library) => {
    await library.setRetention(0);
    return buildIncident(library);
  });
  for (const file of originalsOf(place.library)) if (readFileSync(file).equals(lost.preview)) rmSync(file);
  const { page, goTo } = await launch();
  const dialog = page.getByRole('dialog');
  await goTo('Repair');
  await button(page, 'Check the library').click();
  await expect(page.getByText('1 photo could not be checked.')).toBeVisible();
  await goTo('Trash');
  await expect(page.getByRole('alert').filter({ hasText: '2 expired items' })).toContainText(
    `${lost.name} could not be checked`,
  );
  await button(page, 'Empty the trash…').click();
  await expect(dialog).toContainText(
    /1 original will be spared.*1 item could not be checked, and will be spared/,
  );
  await expect(button(page, 'Delete for good')).toBeDisabled();
  await dialog.getByRole('checkbox', { name: 'Delete it anyway' }).check();
  await button(page, 'Delete for good').click();
  await expect(toast(page, 'Deleted 1 file')).toContainText('Spared 1 original that Repair can put back.');
  await expect(summary(page)).toContainText('1 item');
});
