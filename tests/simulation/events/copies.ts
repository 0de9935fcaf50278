import type { COPY_EVENTS, Event } from '../history.ts';
import { choose, type World } from '../world.ts';

/** What a person does with second copies, and what happens to their disks. */
export async function playCopyEvent(world: World, { type, phone, computer: number, pick, fault }: Event) {
  const computer = world.computers[number];
  const disk = choose(world.disks, pick) ?? world.disks[0];
  const listed = choose(computer.copyList.entries(), pick);
  const inUse = world.disks.find(({ id }) => id === listed?.id) ?? disk;
  const inApp = (work: Parameters<typeof computer.use<unknown>>[2]) => computer.use(phone, { fault }, work);

  const events: Record<keyof typeof COPY_EVENTS, () => unknown> = {
    addCopy: () => inApp(({ copies }) => copies.add(disk.location)),
    removeCopy: () => listed && inApp(({ copies }) => copies.remove(listed.id)),
    updateCopy: () =>
      listed &&
      inApp(async ({ copies }) => {
        const { copied } = await copies.update(listed.id, { thorough: (pick & 16) > 0 });
        if (copied > 0) world.count('copy updated');
      }),
    askForOnePlace: () => Object.assign(computer.settings, { copiesBeforeFreeing: 1 }),
    askForTwoPlaces: () => Object.assign(computer.settings, { copiesBeforeFreeing: 2 }),
    askForThreePlaces: () => Object.assign(computer.settings, { copiesBeforeFreeing: 3 }),
    unplugCopy: () => Object.assign(inUse, { away: true }),
    plugInCopies() {
      for (const each of world.disks) each.away = false;
    },
    damageCopy() {
      const held = [...inUse.contents()];
      const how = choose(['missing', 'altered', 'altered', 'short'] as const, pick >> 8) ?? 'altered';
      // One file, or the whole disk.
      for (const sha256 of pick & 16 ? held : [choose(held, pick >> 5) ?? '']) inUse.damage(sha256, how);
    },
  };
  await events[type]();
}
