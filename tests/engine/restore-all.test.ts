import { expect, test } from 'vitest';
import { sha256 } from '../support/files.ts';
import { toyEdit, withoutStamp } from '../support/toy-media.ts';
import { at, stepsOf } from './support/computer.ts';
import { offloaded, picture } from './support/toy.ts';

const ALL = { goal: 'restore', paths: [], wholePhone: true };
const files = { 'a.jpg': picture(1), 'b.jpg': picture(2), 'c.jpg': picture(3) };
const failed = (plan) => plan.left.filter((each) => each.failed).map(({ path }) => path);

test('previews are restored wherever they are, on a computer that has no link and no history', async () => {
  const { phone, newComputer } = await offloaded(files);
  for (const [name, to] of [
    ['a.jpg', 'Download/Trip/a.jpg'],
    ['b.jpg', '.private/b.jpg'],
  ]) {
    phone.put(to, phone.bytes(name));
    phone.delete(at(name));
  }
  phone.put('Download/other.jpg', picture(4));
  const computer = await newComputer();
  computer.index.albums.removePhone(phone.info.id);

  expect((await computer.sync(ALL)).outcomes.copied.count).toBe(3);
  expect(phone.contents()).toEqual({
    'Download/Trip/a.jpg': sha256(picture(1)),
    '.private/b.jpg': sha256(picture(2)),
    'c.jpg': sha256(picture(3)),
    'Download/other.jpg': sha256(picture(4)),
  });
  expect([...(await computer.engine.catalogue()).copies()].flatMap(({ version }) => version.pins)).toEqual(
    [],
  );
  expect(await computer.plan(ALL)).toMatchObject({ actions: [], left: [], warnings: [] });
});

test('a preview that is altered, stripped or hidden by its name fails the restore, and the rest is done', async () => {
  const { computer, phone } = await offloaded(files);
  phone.put('Download/edited.jpg', toyEdit(phone.bytes('a.jpg'), 1));
  phone.put('Download/.hidden.jpg', phone.bytes('a.jpg'));
  phone.put('Download/.trashed-1-a.jpg', phone.bytes('a.jpg'));
  phone.put('b.jpg', withoutStamp(phone.bytes('b.jpg')));

  const plan = await computer.plan(ALL);
  expect(stepsOf(plan).filter((step) => step.startsWith('restore'))).toEqual([
    'restore a.jpg',
    'restore c.jpg',
  ]);
  expect(failed(plan).sort()).toEqual([at('b.jpg'), 'Download/.hidden.jpg', 'Download/edited.jpg']);
  expect(plan.warnings.filter(({ kind }) => kind === 'not-restored')).toMatchObject([
    { because: { count: 3 } },
  ]);
});

test('a folder that cannot be looked into fails the restore', async () => {
  const { computer, phone } = await offloaded(files);
  const listAll = phone.listAll.bind(phone);
  phone.listAll = async (scope) => ({
    ...(await listAll(scope)),
    unlisted: [{ path: 'Locked', reason: 'No.' }],
  });
  expect((await computer.plan(ALL)).warnings).toMatchObject([{ because: { names: ['Locked'] } }]);
});
