import { DAY } from '../../../src/store/core/clock.ts';
import type { DATABASE_EVENTS, Event } from '../history.ts';
import type { World } from '../world.ts';

/** What happens to the library's database or clock, while its files stay. A cleanup follows each. */
export async function playDatabaseEvent(world: World, { type }: Event) {
  const { oracle, library } = world;

  /** `harm` is not written off: the library has to recover from it. */
  async function cleanUp({ mayExpire, due }: { mayExpire: boolean; due?: string[] }, harm = () => {}) {
    const expires = mayExpire && (await library.open().retention()) !== null;
    const permit = oracle.open({ decision: expires ? 'expire' : 'cleanUp', due });
    harm();
    await library.open().cleanUp();
    oracle.close(permit);
  }

  const twoDaysAfter = (harm?: () => void) => {
    world.now += 2 * DAY;
    return cleanUp({ mayExpire: true }, harm);
  };

  const events: Record<keyof typeof DATABASE_EVENTS, () => Promise<void>> = {
    rollDatabaseBack: () => twoDaysAfter(() => library.replaceDatabase(world.backup.library)),
    loseDatabase: () => twoDaysAfter(() => library.replaceDatabase()),
    async rollDatabaseBackAndLoseLog() {
      const published = library.publishedObjects();
      oracle.byHand(() => {
        library.replaceDatabase(world.backup.library);
        library.loseLog();
        oracle.library.accept();
        const lacking = oracle.library.versions().filter((version) => !oracle.library.isWhole(version));
        oracle.library.damaged = new Set(lacking.map(({ id }) => id));
        oracle.rollBack();
      });
      const unknown = published.difference(library.publishedObjects());
      await twoDaysAfter();
      if (!unknown.isSubsetOf(new Set(library.snapshot().objects.keys()))) {
        oracle.facts.violate('An original that the database does not know was removed.');
      }
    },
    async jumpClock() {
      await library.open().setRetention(30);
      await cleanUp({ mayExpire: true });
      // The library counts a gap only after a later reading, which may be the one after the jump.
      const due = oracle.library
        .versions()
        .flatMap(({ id, state, trashedAt }) =>
          state === 'trashed' && trashedAt + 30 * DAY <= world.now ? id : [],
        );
      for (const years of [5, -5]) {
        world.now += years * 365 * DAY;
        await cleanUp({ mayExpire: false, due });
      }
    },
  };
  await events[type]();
}
