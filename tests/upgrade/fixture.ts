import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { samplePhoto } from '../../scripts/samples/photo.ts';
import { BLOCK_SIZE } from '../../src/store/core/objects.ts';
import { smallPhoto } from '../cli/fixtures.ts';
import { patterned } from '../library/steps.ts';
import { type Cli, createCli } from '../support/cli.ts';
import { CAMERA, type Files, LONG_AGO, writeAt } from '../support/files.ts';
import { byId, contentsOf, serving } from './served.ts';

const bigPhoto = (seed: number) =>
  samplePhoto({ seed, width: 1600, height: 1200, takenAt: `2020-01-0${seed}T03:04:05+02:00` });
const mirrored = (photo: Uint8Array) => sharp(photo).flop().toBuffer();

/** All that a home says of itself, as far as it can without changing anything. */
export async function homeOf(cli: Cli) {
  const [photos, trash, held, leftOut, runs, albums, settings] = await Promise.all(
    [
      'photos',
      'trash list',
      'quarantine list',
      'quarantine list --left-out',
      'activity',
      'albums',
      'settings',
    ].map((command) => cli.json(...command.split(' '))),
  );
  // Sentences may be reworded, and choices added.
  const facts = (items) => byId(items.map(({ reason, why, effects, choices, ...rest }) => rest));
  return {
    photos: byId(photos),
    trash: facts(trash),
    held: facts(held),
    leftOut: facts(leftOut),
    runs: byId(runs),
    albums,
    settings,
  };
}

export type Fixture = Awaited<ReturnType<typeof writeFixture>>;

/**
 * A phone, a home, a library and its second copy, written by the released command alone. They have trash,
 * history, a conflict, pins, quarantine and a rescued file.
 */
export async function writeFixture(bin: string) {
  const place = await createCli();
  const data = join(place.dir, 'data');
  const [phone, home, library, copy] = ['phone', 'home', 'library', 'copy'].map((name) => join(data, name));
  const options = { folder: phone, env: { ALBUMEN_HOME: home, ALBUMEN_LIBRARY: library } };
  const [released, today] = [await createCli({ ...options, bin }), await createCli(options)];
  const otherPhone = join(place.dir, 'other');
  const other = await createCli({ bin, folder: otherPhone, env: { ALBUMEN_LIBRARY: library } });

  let mtime = LONG_AGO;
  function put(files: Files, folder = phone) {
    for (const [name, bytes] of Object.entries(files)) writeAt(folder, join(CAMERA, name), bytes, ++mtime);
  }
  const originals = {
    'freed.jpg': await bigPhoto(1),
    'freed and trashed.jpg': await bigPhoto(2),
    'rescued.jpg': await bigPhoto(3),
    'altered.jpg': await bigPhoto(4),
    'edited.jpg': await smallPhoto(5),
    'gone.jpg': await smallPhoto(6),
    'purged.jpg': await smallPhoto(7),
    "Zoë's 写真.jpg": await smallPhoto(8),
    'long.mp4': patterned(BLOCK_SIZE + 9),
  };
  const pathOf = (name: string) => `${CAMERA}/${name}`;
  put(originals);
  put({ 'edited.jpg': originals['edited.jpg'] }, otherPhone);
  await released.text('link', CAMERA, '--keep-days', '7');
  await released.text('settings', 'previewEdge', '640');
  await released.text('apply');
  await other.text('link', CAMERA);
  await other.text('apply');
  await released.text('offload', ...Object.keys(originals).slice(0, 4).map(pathOf));

  const photos = await released.json('photos');
  const idOf = (name: string) => photos.find((photo) => photo.name === name).id;
  await released.text('trash', 'put', idOf('purged.jpg'));
  await released.text('trash', 'empty');
  await released.text('trash', 'put', idOf('freed and trashed.jpg'));
  await released.text('trash', 'retention', '30');

  for (const name of ['gone.jpg', 'purged.jpg']) rmSync(join(phone, pathOf(name)));
  const rescued = await sharp(originals['rescued.jpg']).resize(320).toBuffer();
  put({
    'edited.jpg': await mirrored(originals['edited.jpg']),
    'again.jpg': originals['purged.jpg'],
    'rescued.jpg': rescued,
    'altered.jpg': await sharp(originals['altered.jpg']).resize(320).toBuffer(),
  });
  await released.text('apply', '--approve', 'replace,trash');
  put({ 'edited.jpg': await sharp(originals['edited.jpg']).greyscale().toBuffer() }, otherPhone);
  await other.text('apply', '--approve', 'replace');
  const held = await released.json('quarantine', 'list');
  const heldId = (name: string) => held.find(({ path }) => path === pathOf(name)).id;
  await released.text('quarantine', 'resolve', heldId('rescued.jpg'), 'restore');
  await released.text('quarantine', 'resolve', heldId('again.jpg'), 'leave');

  await released.text('server', 'user', 'add', 'owner');
  await released.text('server', 'member', 'set', 'owner', 'owner');
  const { token } = await released.json('server', 'token', 'add', 'owner', 'laptop');
  // In the release only the window sets this.
  const settings = JSON.parse(readFileSync(join(home, 'settings.json'), 'utf8'));
  writeAt(home, 'settings.json', JSON.stringify({ ...settings, secondCopy: copy }));
  await released.text('server', 'backup', copy);
  const contents = await serving(bin, { ALBUMEN_DATA: library }, token, contentsOf);
  const homeState = await homeOf(released);

  // Unlike Node's own copy, this keeps the hard links under Albums/.
  const saved = join(place.dir, 'saved');
  execFileSync('cp', ['-a', data, saved]);
  return {
    ...{ phone, home, library, copy, today, originals, rescued, token, contents, homeState },
    /** Puts everything back as the release left it, at the same paths. */
    reset() {
      rmSync(data, { recursive: true });
      execFileSync('cp', ['-a', saved, data]);
    },
    remove() {
      for (const cli of [place, released, today, other]) cli.remove();
    },
  };
}
