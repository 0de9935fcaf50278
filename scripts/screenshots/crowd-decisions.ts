import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import pMap from 'p-map';
import sharp from 'sharp';
import type { Library } from '../../src/main/sync/library.ts';
import type { Photo } from '../../src/shared/photo.ts';
import { follow, PIN } from '../../tests/library/steps.ts';
import { writeAt } from '../../tests/support/files.ts';
import { store } from '../../tests/support/incident.ts';
import { greyed, inLibrary, storeEdit } from '../../tests/window/support/library.ts';
import { button, summary } from '../../tests/window/support/steps.ts';
import { type Visiting, visitDialog, visitEach } from './visit.ts';

export interface CrowdFile {
  folder: string;
  name: string;
  /** Its picture, which other files share. */
  scene: Buffer;
}

type Mishap = (file: CrowdFile, photo: Photo, library: Library) => Promise<unknown>;

const VERSIONS = 40;
const AN_HOUR_AGO = Date.now() / 1000 - 3600;

const tagged = (bytes: Buffer, tag: string): Buffer => Buffer.concat([bytes, Buffer.from(tag)]);
const shrunken = async ({ scene, name }: CrowdFile) => tagged(await sharp(scene).resize(64).toBuffer(), name);
const tinted = async ({ scene, name }: CrowdFile, hue: number) =>
  tagged(await sharp(scene).modulate({ hue }).toBuffer(), name);

const deleted: Mishap = ({ folder, name }, photo, library) => {
  rmSync(join(folder, name));
  return library.trash(photo.id, photo.versionId, 'deleted');
};

const lastCopy: Mishap = async (file, photo, library) => {
  await library.pin(photo.versionId, { ...PIN, path: `DCIM/${file.name}` }, { live: true });
  await deleted(file, photo, library);
};

const displaced: Mishap = async (file, photo, library) => {
  const { album, name, takenAt, takenOffset } = photo;
  await store(library, await shrunken(file), { kind: 'photo', album, name, takenAt, takenOffset });
  await deleted(file, photo, library);
};

const editedTwice: Mishap = async (file, photo, library) => {
  const base = { photo, versionId: photo.versionId };
  await storeEdit(library, base, await tinted(file, 40), 'Tablet');
  await storeEdit(library, base, await tinted(file, 200), 'Laptop');
};

const editedOnPhone: Mishap = async ({ folder, name, scene }) =>
  writeAt(folder, name, tagged(await greyed(scene), name), AN_HOUR_AGO);

const shrunkOnPhone: Mishap = async (file) =>
  writeAt(file.folder, file.name, await shrunken(file), AN_HOUR_AGO);

/** What befalls the first files of every round. */
const MISHAPS = [editedOnPhone, shrunkOnPhone, editedTwice, displaced, lastCopy, ...Array(12).fill(deleted)];

/** Odd, so that both phones get their share, and short enough for a small crowd to have several. */
const roundOf = (count: number): number => Math.min(201, Math.floor(count / 3) | 1);

/** Fills the trash and every list of decisions. Returns the name of a photo with a long history. */
export function disturb(folder: string, files: CrowdFile[]): Promise<string> {
  return inLibrary(folder, async (library) => {
    const photos = new Map((await follow(library)).photos.map((photo) => [photo.name, photo]));
    await pMap(
      files,
      (file, n) => MISHAPS[n % roundOf(files.length)]?.(file, photos.get(file.name), library),
      {
        concurrency: 32,
      },
    );
    const file = files[MISHAPS.length];
    const photo = photos.get(file.name);
    let base = { photo, versionId: photo.versionId };
    for (let n = 1; n < VERSIONS; n++)
      base = await storeEdit(library, base, await tinted(file, n * 9), 'Laptop');
    return file.name;
  });
}

export async function visitDecisions(steps: Visiting, muchEdited: string): Promise<void> {
  const { page, goTo } = steps.window;
  const { visit } = steps;
  await visitEach(steps, ['Home'], '-decisions');
  await visitEach(steps, ['Conflicts', 'Quarantine']);
  await page.getByRole('listbox').press('End');
  await visit('quarantine-end');
  await visitEach(steps, ['Replacements']);
  await page.getByRole('radio', { name: 'All at once' }).check();
  await button(page, 'Select all').click();
  await visit('replacements-list');

  await visitEach(steps, ['Trash']);
  await page.getByRole('listbox').press('End');
  await page.keyboard.press('Enter');
  await page.getByRole('dialog').waitFor();
  await visit('trashed');
  await page.keyboard.press('Escape');
  await visitDialog(steps, button(page, 'Empty the trash…'), 'empty-trash');

  await goTo('Repair');
  await button(page, 'Check the library').click();
  await button(page, /^Repair all/).waitFor();
  await visit('repair');
  await button(page, /^Repair all/).click();
  await page.getByText(/^Repaired \d/).waitFor();
  await visit('repaired');

  await goTo('Photos');
  await page.getByRole('listbox').press('End');
  await page.keyboard.press('Enter');
  await button(page, /^Versions/).waitFor();
  await visit('viewer');
  await page.keyboard.press('Escape');
  await page.getByRole('searchbox').fill(muchEdited);
  await expect(summary(page)).toContainText(/^1 item/, { timeout: 60_000 });
  await page.getByRole('option').dblclick();
  await button(page, /^Versions/).click();
  await page.getByRole('listbox', { name: 'Versions' }).press('End');
  await visit('versions');
}
