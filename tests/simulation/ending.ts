import { posix } from 'node:path';
import type { Plan } from '../../src/main/sync/engine.ts';
import { useApp } from './events/sync.ts';
import type { Event } from './history.ts';
import type { World } from './world.ts';

const calm = (type: Event['type'], phone: number, computer: number, pick = 0): Event => ({
  type,
  phone,
  computer,
  pick,
  wait: 0,
});

/** Applies at most two plans, and expects the next to hold only what awaits a person. */
async function settle(world: World, phone: number, computer: number, arrange?: (plan: Plan) => Plan) {
  for (let round = 0; ; round++) {
    const plan = await useApp(world, calm('sync', phone, computer), () => {}, arrange);
    const pending = plan?.actions.filter(({ needsApproval }) => !needsApproval);
    if (plan && pending?.length === 0) return plan;
    if (round < 2) continue;
    world.oracle.facts.violate(
      `Sync does not settle: ${pending?.map(({ id }) => id).join(', ') ?? 'it is refused'}.`,
    );
    return plan;
  }
}

/**
 * A shell that outlived an earlier fault may remove a file under the restore, and a poster waits for its video's
 * name while another preview has it. The person then reviews it again.
 */
async function restoreAlbum(world: World, phone: number, album: number) {
  const removals = () => world.tally.get('surviving shell removed a name');
  const before = removals();
  const { files } = world.oracle.phones[phone];
  const { previews } = world.oracle.facts;
  const inTheWay = [...files].filter(([path, digest]) => previews.has(digest) && files.has(`${path}.jpg`));
  await useApp(world, calm('restore', phone, 0, album * 2 + 1), () => {});
  const now = world.oracle.phones[phone].files;
  if (removals() !== before || inTheWay.some(([path, digest]) => now.get(path) !== digest))
    await restoreAlbum(world, phone, album);
}

/** With all faults over: sync settles, the app tells the truth, and every original can be had back. */
export async function checkEnding(world: World, computers: number[], arrange?: (plan: Plan) => Plan) {
  const { oracle } = world;
  world.now += 60_000;
  const verification = await world.computers[0].use(0, {}, ({ library }) => library.verify());
  const reported = new Set(verification?.damaged.map(({ versionId }) => versionId));
  for (const version of oracle.library.versions()) {
    const damaged = version.state !== 'purged' && !oracle.library.isWhole(version);
    if (damaged !== reported.has(version.id)) oracle.facts.violate(`Verify is wrong about ${version.id}.`);
  }

  for (const [index, phone] of world.phones.entries()) {
    if (oracle.facts.violations.length > 0) return;
    for (const computer of computers) {
      const { quarantine } = world.computers[computer].index;
      // The pin behind a hold ends with the plan after the one that releases it.
      const held = quarantine.all();
      const plan = await settle(world, index, computer, arrange);
      if (plan) checkTruthful(world, index, plan);
      if (plan) oracle.pins.checkEnded(index, held.concat(quarantine.all()));
    }
    for (const album of world.linked.keys()) await restoreAlbum(world, index, album);
    checkRestored(world, index);
    for (const [path, since] of oracle.phones[index].changed) {
      if (!phone.announced.includes(path, since))
        oracle.facts.violate(`The gallery was never told of ${path}.`);
    }
    for (const { path } of phone.files()) {
      if (path.includes('/.albumen') && isLinked(world, path))
        oracle.facts.violate(`${path} was left behind.`);
    }
  }
}

/** After the ending of a history, in which every photo came from a linked album. */
export function checkProtected({ oracle, albums }: World) {
  for (const version of albums.linked().filter((each) => oracle.isOnlyCopy(each))) {
    oracle.facts.violate(`A save into Albums would destroy ${oracle.facts.name(version.sha256)}.`);
  }
}

function checkTruthful(world: World, phone: number, plan: Plan) {
  const { oracle } = world;
  const { facts, library } = oracle;
  for (const [path, digest] of oracle.phones[phone].files) {
    if (!isLinked(world, path)) continue;
    const entry = plan.entries.find(({ id }) => id === path);
    const isKeptRated = facts.isRated(digest) && ['preview', 'orphaned'].includes(entry?.state);
    const original = isKeptRated ? facts.contents.get(digest).stampedAs : facts.previews.get(digest);
    const safe = library.copiesOf(original ?? digest).some(({ trashReason }) => trashReason === null);
    const explained = original
      ? entry?.state === 'orphaned' && plan.warnings.some(({ kind }) => kind === 'last-copy')
      : entry?.difference !== 'both' && (entry?.note || plan.actions.some((action) => action.path === path));
    if (!safe && !explained)
      facts.violate(`${path} ${facts.name(digest)} is not safe, and the app does not say so.`);
  }
}

function checkRestored(world: World, phone: number) {
  const { oracle } = world;
  const { files } = oracle.phones[phone];
  const paths = [...files.keys()];
  const freed = [...oracle.phones[phone].freed.values()];
  for (const { path, digest } of freed) {
    // Another original may have the same claim to its name.
    const hasRival = files.has(`${path}.jpg`) || freed.filter((other) => other.path === path).length > 1;
    if (!files.has(path) && !hasRival && oracle.library.copiesOf(digest).length > 0)
      oracle.facts.violate(`${path} left nothing, is in the library, and did not come back.`);
  }
  for (const [path, digest] of files) {
    const original = oracle.facts.previews.get(digest);
    const copies = original && isLinked(world, path) ? oracle.library.copiesOf(original) : [];
    const stem = (each: string) =>
      posix.join(posix.dirname(each), posix.basename(each).split('.')[0]).toLowerCase();
    const isOwnOriginal = (other: string) => path === `${other}.jpg` && files.get(other) === original;
    const blocked = paths.some(
      (other) => other !== path && stem(other) === stem(path) && !isOwnOriginal(other),
    );
    if (!blocked && copies.some(({ trashReason }) => trashReason !== 'mismatched')) {
      oracle.facts.violate(`The original of ${path} is in the library, and did not come back.`);
    }
  }
}

function isLinked({ linked }: World, path: string) {
  return linked.includes(posix.dirname(path)) && !path.includes('/.trashed-');
}
