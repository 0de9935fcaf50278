import { posix } from 'node:path';
import type { MemoryFile, MemoryPhone } from '../../support/memory-phone.ts';
import { shrunk, toyEdit, toyPhoto, toyPreview, toyRated, withoutStamp } from '../../support/toy-media.ts';
import { type Event, FOLDER_EVENTS, type KIND_EVENTS, type PHONE_EVENTS } from '../history.ts';
import { choose, chooseByName, FOLDERS, HIDDEN, SUBFOLDERS, type World } from '../world.ts';

/** Few enough to be reused, with namesakes by case and a poster's name among them. */
const NAMES = 'a.jpg b.jpg c.jpg d.jpg e.jpg f.jpg A.jpg v.mp4 w.mp4 v.mp4.jpg h.heic s.png'.split(' ');
const SHOTS = [...'mnopqr'];
/** Few enough to collide, and one too small for a preview. */
const SIZES = [600, 600, 610, 620, 630, 640, 650, 60];
const PLACES = [FOLDERS[0], FOLDERS[0], FOLDERS[0], FOLDERS[1], FOLDERS[1], FOLDERS[2]];

/** What a person does on a phone. */
export function usePhone(world: World, { type, phone: index, pick }: Event, shrunkAt?: 'keep') {
  const { facts } = world.oracle;
  const [phone, other] = [world.phones[index], world.phones[1 - index]];
  const visible = phone.files().filter(({ path }) => !path.includes('/.'));
  const stamped = visible.filter(({ sha256 }) => facts.contents.get(sha256)?.stampedAs);
  const oneOf = (files: MemoryFile[]) => chooseByName(files, pick, ({ path }) => path);
  const [any, preview] = [oneOf(visible), oneOf(stamped)];
  const original = oneOf(visible.filter((file) => !stamped.includes(file)));
  const name = choose(NAMES, pick >> 3);
  const folder = choose(type in FOLDER_EVENTS ? SUBFOLDERS : PLACES, pick >> 7);

  function write(target: MemoryPhone, path: string, bytes: Uint8Array, mtime?: number | 'keep') {
    facts.add(bytes);
    target.write(spelling(target, path), bytes, mtime);
  }

  /** A new file, under a free name if there is one. */
  function add(target: MemoryPhone, bytes: Uint8Array, mtime?: number, wanted = name) {
    const paths = [wanted, ...NAMES].map((each) => spelling(target, `${folder}/${each}`));
    const path = paths.find((each) => !target.file(each));
    if (path) write(target, path, bytes, mtime);
  }

  const relocate = (file: MemoryFile, path: string) => phone.rename(file.path, spelling(phone, path));
  const duplicate = (target: MemoryPhone, file: MemoryFile) =>
    add(target, file.bytes, file.mtime, posix.basename(file.path));

  const events: Record<keyof typeof PHONE_EVENTS, () => unknown> = {
    shoot: () => add(phone, toyPhoto(++world.serial, choose(SIZES, pick))),
    edit: () =>
      original &&
      write(phone, original.path, Buffer.concat([toyEdit(original.bytes, ++world.serial), Buffer.from('.')])),
    editKeepingSizeAndMtime: () => any && write(phone, any.path, toyEdit(any.bytes, ++world.serial), 'keep'),
    shrink: () => original && write(phone, original.path, shrunk(original.bytes), shrunkAt),
    reuseName: () => any && write(phone, any.path, toyPhoto(++world.serial, choose(SIZES, pick))),
    rename: () => any && relocate(any, `${posix.dirname(any.path)}/${name}`),
    move: () => any && relocate(any, `${choose(FOLDERS, pick >> 7)}/${posix.basename(any.path)}`),
    copy: () => any && duplicate(phone, any),
    delete: () => any && phone.delete(any.path),
    emptyAlbum: () => {
      for (const { path } of visible) if (posix.dirname(path) === folder) phone.delete(path);
    },
    hidePreview() {
      if (!preview) return;
      phone.write(`${HIDDEN}/.nomedia`, '');
      relocate(preview, `${HIDDEN}/${name}`);
    },
    binPreview: () => preview && relocate(preview, `Download/.trashed-${++world.serial}-${name}`),
    stripStamp: () => preview && write(phone, preview.path, withoutStamp(preview.bytes), 'keep'),
    editPreview: () => preview && write(phone, preview.path, toyEdit(preview.bytes, ++world.serial)),
    ratePreview: () => preview && write(phone, preview.path, toyRated(preview.bytes, ++world.serial)),
    copyPreviewToOtherPhone: () => preview && duplicate(other, preview),
    copyToOtherPhone: () => original && duplicate(other, original),
    putOriginalBack() {
      const back = preview && facts.contents.get(facts.contents.get(preview.sha256)?.stampedAs ?? '');
      if (back)
        return write(
          phone,
          preview.path.replace(/(\.mp4|\.heic|\.png|\.webp|\.dng)\.jpg$/, '$1'),
          Buffer.from(back.text),
        );
      // With no preview at hand, an old file turns up again from some backup.
      const old = choose([...facts.contents.values()], pick & 3);
      if (old) add(phone, Buffer.from(old.text));
    },
    receiveForeignPreview() {
      const ids = { library: 'other', album: '', photo: '', hash: 'f'.repeat(64), phone: '', asset: '' };
      add(
        phone,
        toyPreview(toyPhoto(++world.serial), {
          ...ids,
          name: 'x.jpg',
          mtime: 0,
          mode: 'move',
          origin: 'phone',
        }),
      );
    },
  };
  const inSubfolders: Record<keyof typeof FOLDER_EVENTS, () => unknown> = {
    shootInSubfolder: events.shoot,
    copyToSubfolder: events.copy,
    emptySubfolder: events.emptyAlbum,
    moveToSubfolder: () => any && relocate(any, `${folder}/${posix.basename(any.path)}`),
    renameFolder() {
      const within = (top: string) => phone.files().filter(({ path }) => path.startsWith(`${top}/`));
      const names = ['Pictures/Trip', 'Pictures/Tour'];
      const [from, to] = within(names[0]).length > 0 ? names : names.toReversed();
      if (within(from).length > 0) world.count('folder renamed');
      for (const file of within(from)) relocate(file, file.path.replace(from, to));
    },
  };
  const shot = `${folder}/${choose(SHOTS, pick >> 3)}`;
  const fresh = () => toyPhoto(++world.serial, choose(SIZES, pick));
  const twins = visible.filter(({ path }) => /\/[m-r]\.jpg$/.test(path));
  // The newest pair is the likeliest to be in the middle of being freed.
  const pairs = twins.filter(({ path }) => phone.file(path.replace(/jpg$/, 'dng')));
  const twin = pairs.toSorted((a, b) => a.mtime - b.mtime).at(-1) ?? oneOf(twins);
  const raw = twin && phone.file(twin.path.replace(/jpg$/, 'dng'));
  const ofKinds: Record<keyof typeof KIND_EVENTS, () => unknown> = {
    shootPair() {
      if (phone.file(`${shot}.jpg`) && pick & 1) return;
      for (const extension of ['jpg', 'dng']) write(phone, `${shot}.${extension}`, fresh());
    },
    shootRaw: () => write(phone, `${shot}.dng`, fresh()),
    takeScreenshot: () => add(phone, fresh(), undefined, choose(['t.png', 's.webp'], pick >> 3)),
    editTwin: () => twin && write(phone, twin.path, toyEdit(twin.bytes, ++world.serial), 'keep'),
    moveTwin: () => twin && relocate(twin, `${folder}/${posix.basename(twin.path)}`),
    deleteTwin: () => twin && phone.delete(twin.path),
    editRaw: () => raw && write(phone, raw.path, toyEdit(raw.bytes, ++world.serial), 'keep'),
    putRawBack() {
      const freed = choose([...world.oracle.phones[index].freed.values()], pick);
      if (freed) write(phone, freed.path, Buffer.from(facts.contents.get(freed.digest).text));
    },
  };
  world.oracle.byHand(events[type] ?? inSubfolders[type] ?? ofKinds[type]);
}

/** A phone's storage ignores case, so a name means any namesake that is already there. */
function spelling(phone: MemoryPhone, path: string) {
  return phone.files().find((file) => file.path.toLowerCase() === path.toLowerCase())?.path ?? path;
}
