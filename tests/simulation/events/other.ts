import { shrunk, toyEdit } from '../../support/toy-media.ts';
import type { Event, KIND_CHOICES, LINK_EVENTS, MIRROR_EVENTS, OTHER_EVENTS } from '../history.ts';
import { choose, HIDDEN, LINKED, SUBFOLDERS, type World } from '../world.ts';

/** What happens to the computers and the library from outside the app. */
export async function playOtherEvent(world: World, { type, phone, computer, pick }: Event) {
  const { oracle, library } = world;
  function widenLinks(reach: World['reach'], ...folders: string[]) {
    world.reach = reach;
    world.linked.push(...folders);
    for (const each of world.computers) each.linkAlbums();
  }
  function chooseKinds(freeRaws: 'off' | 'preview' | 'twin') {
    for (const { settings } of world.computers)
      Object.assign(settings, { freeRaws, freeScreenshots: freeRaws !== 'off' });
  }
  const events: Record<
    | keyof typeof OTHER_EVENTS
    | keyof typeof LINK_EVENTS
    | keyof typeof MIRROR_EVENTS
    | keyof typeof KIND_CHOICES
    | 'damageStoredRaw',
    () => void
  > = {
    linkSubfolders: () => widenLinks('subfolders', ...SUBFOLDERS),
    linkEverything: () => widenLinks('everything', ...SUBFOLDERS, 'Download', HIDDEN),
    carryPreviews() {
      world.carriesPreviews = true;
      for (const each of world.computers) each.linkAlbums();
    },
    leaveTwins: () => chooseKinds('twin'),
    previewRaws: () => chooseKinds('preview'),
    keepNewKinds: () => chooseKinds('off'),
    changeMode() {
      world.modes[phone][pick % LINKED.length] =
        choose(['backup', 'move', 'mirror'] as const, pick >> 3) ?? 'move';
      for (const each of world.computers) each.linkAlbums();
    },
    loseIndex() {
      world.computers[computer].loseIndex();
      // Announcements that were still owed went with the journal.
      for (const watch of oracle.phones) watch.changed.clear();
    },
    backUpLibrary() {
      world.backup = world.takeBackup();
    },
    rollLibraryBack() {
      library.rollBack(world.backup.library);
      oracle.library.damaged = new Set(world.backup.damaged);
      oracle.rollBack();
    },
    saveIntoAlbums() {
      const version = choose(
        oracle.library.versions().filter(({ state }) => state === 'current'),
        pick,
      );
      if (!version) return;
      const isLinked = world.albums.linked().some(({ id }) => id === version.id);
      world.count(`save into a ${isLinked ? 'link' : 'copy'}`);
      const { id, sha256 } = version;
      if (oracle.library.isWhole(version)) {
        const edited = toyEdit(library.bytesOf(id), 9000 + (oracle.facts.contents.size % 1000));
        const bytes = pick & 32 && pick & 64 ? shrunk(edited) : edited;
        const { album, name } = library.records().find(({ versionId }) => versionId === id);
        const file = { path: `${album}/${name}`, place: { album, name }, size: bytes.length, mtime: 0 };
        const over = { versionId: id, isStoredFile: isLinked };
        world.albums.saved = {
          ...file,
          bytes,
          sha256: oracle.facts.add(bytes),
          held: null,
          storedAs: null,
          over,
        };
      }
      if (!isLinked) return;
      if (oracle.isOnlyCopy(version) && oracle.phones.some(({ dependsOn }) => dependsOn.has(sha256))) {
        oracle.facts.violate(`A save into Albums destroyed ${oracle.facts.name(sha256)}, which was freed.`);
      }
      library.damage(id, 'altered');
      oracle.spoil(id, sha256);
    },
    damageStoredRaw() {
      const raws = [...oracle.phones[phone].files].flatMap(([path, digest]) =>
        path.endsWith('.dng') ? digest : [],
      );
      const version = oracle.library
        .versions()
        .findLast((each) => raws.includes(each.sha256) && oracle.library.isWhole(each));
      if (!version) return;
      library.damage(version.id, 'altered');
      oracle.spoil(version.id, version.sha256);
    },
    damageStoredFile() {
      const version = choose(oracle.library.versions(), pick);
      if (!version) return;
      const wasWhole = oracle.library.isWhole(version);
      library.damage(
        version.id,
        choose(['missing', 'empty', 'altered', 'short', 'long'] as const, pick >> 5) ?? 'missing',
      );
      if (!wasWhole && oracle.library.isWhole(version)) oracle.library.wholeByChance.add(version.id);
      oracle.spoil(version.id, version.sha256);
    },
  };
  oracle.byHand(events[type]);
  if (world.albums.saved) await takeIn(world, phone, computer);
}

/** The app stores a save that is fit to be a version. The person then deletes the file, stored or not. */
async function takeIn(world: World, phone: number, computer: number) {
  const { oracle, albums } = world;
  const { sha256, over } = albums.saved;
  const base = oracle.library.versions().find(({ id }) => id === over.versionId);
  const { picture, stampedAs } = oracle.facts.contents.get(sha256);
  // A garbled upload that was restored from the trash has no known picture to compare with.
  const isKnown = !!oracle.facts.contents.get(base.sha256)?.picture;
  const isFit =
    isKnown && picture && !stampedAs && sha256 !== base.sha256 && !oracle.facts.isLesser(sha256, base.sha256);
  const permit = oracle.open({ decision: 'takeIn' });
  await world.computers[computer].use(phone, {}, ({ albumsFolder }, connected) =>
    albumsFolder.takeIn({ withPhones: (work) => work([connected]) }),
  );
  oracle.close(permit);
  albums.saved = undefined;
  if (!isFit || world.library.isFull) return;
  world.count('save stored');
  if (oracle.library.copiesOf(sha256).length === 0)
    oracle.facts.violate(`${oracle.facts.name(sha256)} was saved into Albums, and is not stored.`);
}
