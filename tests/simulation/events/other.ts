import type { Event, LINK_EVENTS, MIRROR_EVENTS, OTHER_EVENTS } from '../history.ts';
import { choose, HIDDEN, LINKED, SUBFOLDERS, type World } from '../world.ts';

/** What happens to the computers and the library from outside the app. */
export function playOtherEvent(world: World, { type, phone, computer, pick }: Event) {
  const { oracle, library } = world;
  function widenLinks(reach: World['reach'], ...folders: string[]) {
    world.reach = reach;
    world.linked.push(...folders);
    for (const each of world.computers) each.linkAlbums();
  }
  const events: Record<
    keyof typeof OTHER_EVENTS | keyof typeof LINK_EVENTS | keyof typeof MIRROR_EVENTS,
    () => void
  > = {
    linkSubfolders: () => widenLinks('subfolders', ...SUBFOLDERS),
    linkEverything: () => widenLinks('everything', ...SUBFOLDERS, 'Download', HIDDEN),
    carryPreviews() {
      world.carriesPreviews = true;
      for (const each of world.computers) each.linkAlbums();
    },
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
      if (!isLinked) return;
      const { id, sha256 } = version;
      if (oracle.isOnlyCopy(version) && oracle.phones.some(({ dependsOn }) => dependsOn.has(sha256))) {
        oracle.facts.violate(`A save into Albums destroyed ${oracle.facts.name(sha256)}, which was freed.`);
      }
      library.damage(id, 'altered');
      oracle.spoil(id, sha256);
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
}
