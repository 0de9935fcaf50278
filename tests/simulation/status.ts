import type { Look } from '../../src/main/sync/status/look.ts';
import { checkStatus } from './oracle/status-truth.ts';
import type { World } from './world.ts';

/** Plugs in one phone and then the other, so the answer is from a fresh look at one and a kept look at the other. */
async function askStatus(world: World, order: number[]) {
  const [computer] = world.computers;
  const looks = new Map<string, Look>();
  const answers = [];
  for (const plugged of order) {
    const permit = world.oracle.open({ phone: plugged });
    answers.push(
      await computer.use(plugged, {}, (engine, phone) =>
        engine.status({
          phones: world.phones.map(({ info }, index) => ({
            info,
            earlier: looks.get(info.id),
            use: index === plugged ? (work) => work(phone) : undefined,
          })),
          verifiedAt: null,
          onLook: (phoneId, look) => looks.set(phoneId, look),
        }),
      ),
    );
    world.oracle.close(permit);
  }
  return answers.at(-1);
}

/** Has the oracle judge what `status` says on the first computer. */
export async function checkStatusNow(world: World, { verified }: { verified: boolean }) {
  const [computer] = world.computers;
  const order = verified ? [1, 0] : [0, 1];
  let status = await askStatus(world, order);
  // An album that has lost its files is in doubt until a person confirms it.
  if (verified && status?.problems.some(({ kind }) => kind === 'unchecked')) {
    for (const index of order)
      for (const album of world.confirmable)
        await computer.use(index, {}, (engine, phone) => engine.confirmMissing(phone, album));
    status = await askStatus(world, order);
  }
  if (!status) return world.oracle.facts.violate('Status is refused.');
  world.count(status.safe ? 'status safe' : 'status not safe');
  world.narrator?.note(`status: ${status.problems.map(({ message }) => message).join(' ') || 'safe'}`);
  const leftOut = computer.index.quarantine.all().filter((hold) => hold.leftOut);
  const scene = {
    oracle: world.oracle,
    library: world.library,
    phones: world.phones.map(({ info: { id } }) => ({
      id,
      kept: computer.index.quarantine.keptOn(id),
      leftOut: new Set(leftOut.filter(({ phoneId }) => phoneId === id).map(({ sha256 }) => sha256)),
    })),
    copies: world.disks.filter((disk) => computer.copyList.entries().some(({ id }) => id === disk.id)),
    placesAsked: computer.settings.copiesBeforeFreeing,
  };
  checkStatus(status, scene, verified);
}
