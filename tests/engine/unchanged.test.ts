import { buffer } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { baseAction } from '../../src/main/sync/action.ts';
import { AlbumenError } from '../../src/shared/errors.ts';
import { checkShortcuts } from '../simulation/shortcuts.ts';
import { sha256 } from '../support/files.ts';
import { at } from './support/computer.ts';
import { backedUp, picture } from './support/toy.ts';

const NAMES = { originals: 'original.jpg', previews: 'preview.jpg' };
const ANOTHER = sha256('another');

const setting =
  (table: string, change: string) =>
  ({ computer }, name: string) =>
    computer.index.sqlite.prepare(`update ${table} set ${change} where path = ?`).run(at(name));

const inLibrary = (change) => async (world, name: string) => {
  const photo = await world.computer.photo(name);
  await change(world.computer.library, photo, world);
};

const EITHER = {
  'its file is touched': ({ phone }, name: string) => phone.put(name, phone.bytes(name)),
  'its hash is not trusted': setting('hashes', 'trusted = 0'),
  'its hash is of other bytes': setting('hashes', `sha256 = '${ANOTHER}'`),
  'its hash has a comparison': setting('hashes', `comparison = '{"degraded":false,"against":"${ANOTHER}"}'`),
  'it was confirmed as missing': setting('assets', 'missing_confirmed = 1'),
  'its asset is in another state': setting('assets', `state = 'orphaned'`),
  'its asset has another count of restores': setting('assets', 'restores = 1'),
  'its asset names the version of another photo': setting(
    'assets',
    `version_id = (select version_id from assets where path = '${at('bystander.jpg')}')`,
  ),
  'an upload of it is unconfirmed': ({ computer: { index, library }, phone }, name: string) => {
    const upload = baseAction('upload', at(name), 1, { code: 'new' });
    index.jobs.setSent(index.jobs.add({ id: 'run', phoneId: phone.info.id }, 'job', upload), ANOTHER);
    library.receipt = () => Promise.reject(new AlbumenError('transient', 'No reply.', 'Try again.'));
  },
  'its photo is trashed': inLibrary((library, { id, versionId }) => library.trash(id, versionId, 'deleted')),
  'its photo is damaged': inLibrary(async (library, { versionId }, { store }) => {
    store.damage(versionId, 'altered');
    await expect(buffer(library.read(versionId))).rejects.toMatchObject({ code: 'damaged' });
  }),
};

const DISTURBANCES = {
  originals: {
    ...EITHER,
    'it is marked': setting('hashes', `marking = '"garbled"'`),
    'its asset names a preview': setting('assets', `preview_sha256 = '${ANOTHER}'`),
    'its album frees space': ({ computer }) => computer.link({ mode: 'move' }),
    'a preview is pinned at its path': inLibrary((library, { versionId, name }, { phone }) => {
      const pin = { phoneId: phone.info.id, path: at(name), previewSha256: ANOTHER, previewSize: 1 };
      return library.pin(versionId, pin, { live: true });
    }),
  },
  previews: {
    ...EITHER,
    'its seal is broken': setting('hashes', `marking = json_set(marking, '$.sealed', json('false'))`),
    'its stamp names other content': setting(
      'hashes',
      `marking = json_set(marking, '$.stamp.hash', '${ANOTHER}')`,
    ),
    'its asset names another preview': setting('assets', `preview_sha256 = '${ANOTHER}'`),
    'its pin is lost': inLibrary((library, { versions: [{ id, pins }] }) => library.unpin(id, pins[0])),
  },
};

describe.each(Object.keys(NAMES))('among %s, an unchanged file is classified again', (kind) => {
  test.each(Object.entries(DISTURBANCES[kind]))('when %s', async (_, disturb) => {
    const world = await backedUp({ [NAMES[kind]]: picture(1), 'bystander.jpg': picture(2) });
    const { computer, phone } = world;
    if (kind === 'previews') await computer.offload(NAMES.previews);
    await computer.plan();
    // A file that waits is never unchanged, which leaves only the one under test to count.
    phone.put('bystander.jpg', picture(2));
    phone.unreadable.add(at('bystander.jpg'));
    const passedOver = checkShortcuts();
    await computer.plan();
    expect(passedOver[kind]).toBe(1);

    await disturb(world, NAMES[kind]);
    await computer.plan();
    expect(passedOver[kind]).toBe(1);
  });
});
