import type { Plan } from '../../../src/main/sync/engine.ts';
import type { Quirks } from '../../support/mtp-view.ts';
import { toyConverted } from '../../support/toy-media.ts';
import type { Event } from '../history.ts';
import { sha256 } from '../oracle/facts.ts';
import { choose, type World } from '../world.ts';
import { usePhone } from './phone.ts';
import { useApp } from './sync.ts';

function quirksOf(pick: number): Quirks {
  return {
    shift: choose([0, 7200, -19_800], pick),
    convert: pick & 24 ? (_, bytes) => toyConverted(bytes) : undefined,
    hides: (folder) => (pick & 96) === 0 && folder !== choose(['Pictures', 'DCIM/Camera'], pick >> 7),
  };
}

/** A phone goes from ADB to MTP, or back. Synced just before, it must not seem to have changed. */
export async function switchConnection(world: World, event: Event) {
  const { phone, computer, pick, type } = event;
  const wasOverMtp = world.overMtp[phone];
  const change = () => world.connect(phone, wasOverMtp ? undefined : quirksOf(pick));
  // An app that shrinks photos keeps their mtimes, as a conversion does.
  if (type === 'switchConnection' && wasOverMtp) usePhone(world, { ...event, type: 'shrink' }, 'keep');
  if (type === 'switchConnection') return change();

  const sync = () => useApp(world, { type: 'sync', phone, computer, pick: 0, wait: 0 }, () => {});
  world.now += 10_000;
  await sync();
  await sync();
  const before = await sync();
  const received = wasOverMtp && before ? receivedAs(world, phone, before, wasOverMtp) : undefined;
  change();
  world.now += 10_000;
  // Beside a damaged original, whatever the phone gives is rightly stored.
  const isWhole = world.oracle.library.damaged.size === 0;
  const after = await sync();
  if (!before || !after || !isWhole) return;
  world.count(`switched to ${wasOverMtp ? 'ADB' : 'MTP'}`);
  const pending = new Set(before.actions.map(({ path }) => path));
  for (const { kind, path, because } of after.actions) {
    const isFalse = received
      ? received.has(path) &&
        ['upload', 'replace', 'quarantine'].includes(kind) &&
        because.code !== 'completes'
      : !pending.has(path);
    if (isFalse)
      world.oracle.facts.violate(`A change of connection alone led to ${kind} ${path} (${because.code}).`);
  }
}

/** The paths of the files whose photos are as MTP gave them. */
function receivedAs({ phones, oracle }: World, phone: number, { entries }: Plan, { convert }: Quirks) {
  const current = oracle.library.versions().filter(({ state }) => state === 'current');
  const undecided = oracle.library.versions().filter(({ state }) => state !== 'current');
  const isReceived = ({ id, versionId, state, difference }: Plan['entries'][number]) => {
    const bytes = phones[phone].file(id)?.bytes;
    if (!bytes) return false;
    const given = sha256(convert?.(id, bytes) ?? bytes);
    const isCurrent = current.some((version) => version.id === versionId && version.sha256 === given);
    // A conversion hid that the file itself was deleted or awaits approval, which ADB rightly brings up.
    const isInQuestion = undecided.some(({ sha256: digest }) => digest !== given && digest === sha256(bytes));
    return state === 'uploaded' && difference === 'both' && isCurrent && !isInQuestion;
  };
  return new Set(entries.filter(isReceived).map(({ id }) => id));
}
