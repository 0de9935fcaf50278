import { samplePhoto } from '../../scripts/samples/photo.ts';
import { CAMERA, hashesIn, LONG_AGO, sha256 } from '../support/files.ts';
import { type Immich, startImmich } from '../support/immich/server.ts';
import { deleteAndRestore, shrinkAndBringBack } from './support/deciding.ts';
import { test as base, expect } from './support/fixture.ts';
import { cropped } from './support/library.ts';
import { apply, button, heading, linkCamera, reviewAndApply, toast, waiting } from './support/steps.ts';

for (const version of [2, 3] as const) {
  const test = base.extend<{ immich: Immich }>({
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    immich: async ({}, use) => {
      const immich = await startImmich({ version });
      await use(immich);
      await immich.close();
    },
  });

  test(`Immich ${version}: connect, back up, replace, free space, rescue a last copy and restore`, async ({
    immich,
    rig,
    launch,
    place,
  }) => {
    const { store } = immich;
    const large = await samplePhoto({ seed: 1, width: 3200, height: 2400 });
    const small = await samplePhoto({ seed: 2, width: 640, height: 480 });
    const edit = await cropped(small, 520, 400);
    rig.put(`${CAMERA}/large.jpg`, large, LONG_AGO);
    rig.put(`${CAMERA}/small.jpg`, small, LONG_AGO);
    const uploadedByApp = store.add('small.jpg', small, { isFavorite: true, faces: ['Grandmother'] });
    const window = await launch({ env: { ...rig.env, ...place.defaultLibrary } });
    const { page, goTo } = window;

    await test.step('the connection test names what is missing', async () => {
      const granted = immich.permissions;
      immich.permissions = granted.filter((permission) => permission !== 'asset.copy');
      await goTo('Settings');
      await button(page, 'Connect…').click();
      const dialog = page.getByRole('dialog');
      await dialog.getByLabel('Address').fill(immich.url);
      await dialog.getByLabel('Token or API key').fill(immich.key);
      await dialog.getByRole('button', { name: 'Test the connection' }).click();
      await expect(dialog).toContainText('lacks the permission asset.copy');
      immich.permissions = granted;
      await dialog.getByRole('button', { name: 'Test the connection' }).click();
      await dialog.getByRole('button', { name: 'Use this server' }).click();
      await expect(dialog).toBeHidden();
    });

    await test.step('a backup sends only what Immich lacks', async () => {
      await goTo('Rig Phone');
      await linkCamera(page);
      await reviewAndApply(page, 2);
      expect(immich.callsTo('POST /assets').map(({ body }) => body.filename)).toEqual(['large.jpg']);
      expect(store.own().map((asset) => store.albumsOf(asset))).toEqual([['Camera'], ['Camera']]);
    });

    await test.step('a badge says so where Immich does not answer for an original', async () => {
      const asked = /^(HEAD|GET) \/assets\/:id\/original$/;
      immich.fault = ({ route }) => (asked.test(route) ? { status: 429, body: {} } : undefined);
      await goTo('Camera');
      await expect(page.getByRole('option', { name: 'Not checked' })).toHaveCount(2);
      immich.fault = undefined;
      await button(page, 'Check again').click();
      await expect(page.getByRole('option', { name: 'Backed up' })).toHaveCount(2);
    });

    await test.step('an approved edit takes its original’s place', async () => {
      rig.put(`${CAMERA}/small.jpg`, edit, LONG_AGO + 60);
      await button(page, 'Check again').click();
      await waiting(page, 'Replacements', 1).click();
      await expect(page.getByText('The edit does not get the named face of Grandmother.')).toBeVisible();
      await button(page, 'Replace').click();
      await expect(toast(page, 'Replaced 1 photo')).toBeVisible();
      expect(store.holding(edit)).toMatchObject({ isFavorite: true, trashedAt: null });
      expect(uploadedByApp.trashedAt).not.toBeNull();
    });

    await test.step('freeing space warns of Immich’s phone app', async () => {
      await goTo('Camera');
      await page.getByRole('option', { name: 'large.jpg' }).click();
      await button(page, 'Free up space').click();
      await expect(page.getByText('Immich’s phone app would upload the previews')).toBeVisible();
      await apply(page, 1);
      expect(hashesIn(rig.hostPath(CAMERA))['large.jpg']).not.toBe(sha256(large));
    });

    await test.step('a last copy shows its date, and comes back', async () => {
      store.trash(store.holding(large));
      // A server is asked only once a minute, and when the window opens.
      await page.reload();
      await goTo('Trash');
      await expect(page.getByRole('option', { name: 'large.jpg' })).toContainText('Last copy');
      await expect(button(page, 'Empty the trash…')).toBeHidden();
      await expect(page.getByText(/A phone has only its preview\. It expires on /)).toBeVisible();
      await button(page, 'Restore it').click();
      await expect(toast(page, 'large.jpg is back in Camera')).toContainText('checksum confirmed');
      expect(store.holding(large).trashedAt).toBeNull();
    });

    await test.step('the original returns to the phone', async () => {
      await goTo('Camera');
      await button(page, 'Bring back originals').click();
      await apply(page, 1);
      expect(hashesIn(rig.hostPath(CAMERA))).toEqual({
        'large.jpg': sha256(large),
        'small.jpg': sha256(edit),
      });
      await goTo('Rig Phone');
      await expect(heading(page, 'Linked albums are backed up')).toBeVisible();
    });

    await test.step('a shrunken file is quarantined, and saved aside', async () => {
      await goTo('Camera');
      const shrunken = await shrinkAndBringBack(window, rig.hostPath(CAMERA), 'large.jpg');
      expect(store.albumsOf(store.holding(shrunken))).toEqual(['Rescued']);
    });

    await test.step('a deletion goes to Immich’s trash, and comes back', async () => {
      await goTo('Camera');
      await deleteAndRestore(
        window,
        rig.hostPath(CAMERA),
        'large.jpg',
        () => store.holding(large).trashedAt !== null,
      );
    });
  });
}
