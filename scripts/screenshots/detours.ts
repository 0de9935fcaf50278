import { cpSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { CAMERA } from '../../tests/support/files.ts';
import type { StandInBus } from '../../tests/support/mtp/stand-in.ts';
import { apply, button, heading, smallPhoto } from '../../tests/window/support/steps.ts';
import type { Detours, Tour } from './tour.ts';
import { visitDialog, visitEach } from './visit.ts';

/** Dialogs and rarer states, which are photographed but would take the accessibility test too long. */
export function detours(usb: StandInBus): Detours {
  return {
    inGuide: (steps) => obstacles(steps, usb),
    async afterDecisions(steps) {
      await phoneDialogs(steps);
      await albumTabs(steps);
      await libraryDialogs(steps);
      await trashChoices(steps);
      await safekeeping(steps);
      await interruptedRun(steps);
      await cableOnly(steps, usb);
    },
  };
}

const inDialog = (page: Page, name: string) =>
  page.getByRole('dialog').last().getByRole('button', { name, exact: true });

async function obstacles({ window: { page }, visit }: Tour, usb: StandInBus): Promise<void> {
  const phone = usb.add({ model: 'Galaxy S21', chargingOnly: true });
  for (const [name, state, title] of [
    ['charging', { chargingOnly: true }, /only charging/],
    ['no-permission', { chargingOnly: false, noPermissions: true }, /does not let you use/],
    ['in-use', { chargingOnly: false, heldBy: 'gvfsd-mtp' }, /is using the phone/],
    ['locked', { chargingOnly: false, locked: true }, /is locked/],
  ] as const) {
    phone.plug(state);
    await heading(page, title).waitFor();
    await visit(`connect-${name}`);
  }
  phone.unplug();
  await heading(page, 'No phone is connected').waitFor();
}

async function phoneDialogs(steps: Tour): Promise<void> {
  const { window, visit } = steps;
  const { page, goTo } = window;
  await goTo('Pixel 8');
  await visitDialog(steps, button(page, 'Whole phone…'), 'link-everything');
  await visitDialog(steps, button(page, 'Add from library…'), 'add-mirror');

  await button(page, 'Leave out…').click();
  await button(page, /^Show files in/)
    .first()
    .click();
  await button(page, /^Leave out \w/)
    .first()
    .click();
  await visit('leave-out-files');
  await button(page, 'Back to all folders').click();
  await page.getByRole('radio', { name: 'Left out' }).check();
  await visit('left-out');
  await page.keyboard.press('Escape');

  for (const [opener, name, ready] of [
    ['Rename…', 'rename-phone', 'Save'],
    ['Turn on…', 'keep-free', 'Save'],
    ['Replace…', 'replace-phone', 'Cancel'],
    ['Test…', 'phone-test', 'Copy report'],
  ] as const) {
    await button(page, 'Phone options').click();
    await inDialog(page, opener).click();
    await inDialog(page, ready).waitFor({ timeout: 90_000 });
    await visit(name);
    await page.keyboard.press('Escape');
  }
  await button(page, 'Phone options').click();
  await inDialog(page, 'Bring back all…').click();
  await visit('review-restore');

  await goTo('Memory card');
  await visitDialog(steps, button(page, 'Remove from list'), 'remove-folder');
}

async function albumTabs(steps: Tour): Promise<void> {
  const { window, visit } = steps;
  const { page, goTo } = window;
  await goTo('Pixel 8');
  await goTo('Camera');
  for (const tab of ['Previews', 'Changed', 'Only in the library']) {
    await page.getByRole('radio', { name: tab }).check();
    await visit(`album-${tab.toLowerCase().replaceAll(' ', '-')}`);
  }
  await visitDialog(steps, button(page, 'Album settings'), 'album-settings');
  await button(page, 'Free up space').click();
  await visit('free-space-album');
  await visitDialog(steps, page.getByRole('checkbox', { name: 'Only until there is room' }), 'until-free');
}

async function libraryDialogs(steps: Tour): Promise<void> {
  const { window, visit } = steps;
  const { page, goTo } = window;
  await goTo('Albums');
  await visitDialog(steps, button(page, 'New album…'), 'new-album');
  await button(page, /^Hiking/).click();
  await page.getByRole('option').first().click();
  await visitDialog(steps, button(page, 'Add to album…'), 'add-to-album');
  await visitDialog(steps, button(page, 'Rename or move album'), 'rename-album');
  await button(page, 'Remove album').click();
  await inDialog(page, 'Remove').click();
  await page.getByRole('alert').first().waitFor();
  await visit('remove-album-refused');
  await page.keyboard.press('Escape');
}

async function trashChoices(steps: Tour): Promise<void> {
  const { window, visit } = steps;
  const { page, goTo } = window;
  await goTo('Replacements');
  await button(page, 'Replace').click();
  await page.getByRole('alert').waitFor();
  await visit('replaced');
  await goTo('Trash');
  const newest = page.getByRole('option').first();
  await newest.dblclick();
  await visit('trashed');
  await page.keyboard.press('Escape');
  await newest.click();
  await visitDialog(steps, button(page, 'Restore'), 'restore-version');

  await goTo('Photos');
  await page.getByRole('option', { name: 'IMG_' }).first().dblclick();
  await button(page, /^Versions/).click();
  await visitDialog(steps, button(page, 'Move photo to the trash…'), 'trash-photo');
  await page.keyboard.press('Escape');
  await page.keyboard.press('Escape');
}

/** An archive that loses a file, a second copy, and the questions that Settings asks. */
async function safekeeping(steps: Tour): Promise<void> {
  const { window, samples, visit } = steps;
  const { page, goTo, pickFolder } = window;
  const [archive, copy] = [join(samples, '..', 'Family archive'), join(samples, '..', 'Backup disk')];
  cpSync(join(samples, 'Pictures', 'Hiking'), join(archive, '2019'), { recursive: true });
  writeFileSync(join(archive, 'Scan 1.jpg'), await smallPhoto(101));
  writeFileSync(join(archive, 'Scan 2.jpg'), await smallPhoto(102));
  writeFileSync(join(archive, 'Tickets.pdf'), 'Tickets');
  mkdirSync(copy);

  await goTo('Settings');
  await pickFolder(archive);
  await button(page, 'Add a folder…').click();
  await page.getByText('Catalogued', { exact: true }).waitFor();
  rmSync(join(archive, 'Scan 1.jpg'));
  rmSync(join(archive, '2019', readdirSync(join(archive, '2019'))[0]));
  await button(page, 'Scan now').click();
  await visitDialog(steps, button(page, 'I meant that…'), 'accept-archive');
  await visitDialog(steps, button(page, 'Remove…'), 'remove-archive');
  await pickFolder(copy);
  await button(page, 'Choose a folder…').click();
  await button(page, 'Update now').waitFor();
  await visit('settings-safekeeping');

  await button(page, 'Server or bucket…').click();
  await visit('copy-to-server');
  await page.getByRole('radio', { name: 'S3 bucket' }).check();
  await visit('copy-to-bucket');
  await page.keyboard.press('Escape');
  for (const [label, index, name] of [
    ['Albums folder', 1, 'save-room'],
    ['Keep things in the trash', 1, 'trash-limit'],
  ] as const) {
    await page.getByRole('combobox', { name: label }).selectOption({ index });
    await visit(name);
    await page.keyboard.press('Escape');
  }
  await pickFolder(join(samples, '..', 'New library'));
  await visitDialog(steps, button(page, 'Change…'), 'change-library');
  await visitEach(steps, ['Home'], '-safekeeping');
}

async function interruptedRun(steps: Tour): Promise<void> {
  const { window, rig, visit } = steps;
  const { page, goTo, call } = window;
  for (const seed of [103, 104]) rig.put(`${CAMERA}/IMG_${seed}.jpg`, await smallPhoto(seed), 1_700_000_000);
  await call('phones.refreshAll');
  await goTo('Pixel 8');
  await button(page, 'Review changes').click();
  await button(page, /^Apply/).waitFor();
  rig.setSilent(true);
  await button(page, /^Apply/).click();
  await button(page, 'Pause').waitFor();
  await visit('running');
  await rig.unplug();
  await button(page, 'Done').waitFor();
  await visit('interrupted');
  await visitEach(steps, ['Home', 'Pixel 8'], '-interrupted');
  await visitDialog(steps, button(page, 'Gone for good…'), 'forget-phone');
  await rig.plug();
  await button(page, 'Review again').waitFor();
  await visit('resumable');
  await button(page, 'Resume').click();
  await button(page, 'Done').click();
}

/** A second phone, without USB debugging. */
async function cableOnly(steps: Tour, usb: StandInBus): Promise<void> {
  const { window, visit } = steps;
  const { page, goTo } = window;
  const phone = usb.add({ model: 'Galaxy S21' });
  phone.put(`${CAMERA}/20240501_120000.jpg`, await smallPhoto(105), 1_714_564_800);
  await goTo('Galaxy S21');
  await heading(page, 'Whose phone is this?').waitFor();
  await visit('whose-phone');
  await visitDialog(steps, button(page, 'Give it its own albums…'), 'own-albums');
  await button(page, 'Share albums').click();
  await button(page, 'Back up everything').click();
  await apply(page, 1);
  await goTo('Galaxy S21');
  await button(page, 'Free up space').click();
  await heading(page, 'This needs USB debugging').waitFor();
  await visit('needs-debugging');
  await button(page, 'Set up USB debugging').click();
  await visit('debugging-second-phone');
  phone.unplug();
}
