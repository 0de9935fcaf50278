import type { Engine } from '../../../src/main/sync/engine.ts';
import type { Phone } from '../../../src/main/sync/phone.ts';
import type { EditAnswer } from '../../../src/shared/photo.ts';
import { asPhoto, commitOf, send } from '../../library/steps.ts';
import { FULL_DETAIL, shrunk } from '../../support/toy-media.ts';
import type { Event, LIBRARY_EVENTS } from '../history.ts';
import { choose, chooseByName, type World } from '../world.ts';
import { arranging } from './albums.ts';

const DAY = 86_400_000;

/** Another program puts a small copy in an original's place, and the copy's file then goes missing. */
async function loseDegradedCopy(world: World, pick: number) {
  const { oracle, library } = world;
  const originals = library.records().flatMap((photo) => {
    const head = photo.versions.find(({ state }) => state === 'current');
    const isFull = head && oracle.facts.contents.get(head.sha256)?.detail === FULL_DETAIL;
    // The library refuses to trash a photo with a waiting edit.
    const waits = photo.versions.some(({ state }) => state === 'waiting');
    return isFull && !waits && oracle.library.isWhole(head) ? [photo] : [];
  });
  const photo = chooseByName(originals, pick, ({ name }) => name);
  if (!photo) return;
  const [small, program] = [shrunk(library.bytesOf(photo.versionId)), library.open()];
  const digest = oracle.facts.add(small);
  const commit = commitOf(asPhoto(photo.name, photo.album), {
    operationId: world.sources.newId(),
    source: 'A',
  });
  const { versionId } = await send(program, small, commit);
  await program.trash(photo.id, photo.versionId, 'deleted');
  oracle.library.accept();
  oracle.byHand(() => {
    library.damage(versionId, 'missing');
    oracle.spoil(versionId, digest);
  });
  world.count('degraded copy lost');
}

/** What is said to be mended is whole. With no fault, so is all that the phone has the bytes of. */
async function mend(world: World, { phone, fault }: Event, engine: Engine, connected: Phone) {
  const { oracle, library } = world;
  const ids = (await engine.library.verify()).damaged.map(({ versionId }) => versionId);
  const onPhone = new Set(world.phones[phone].files().map(({ sha256 }) => sha256));
  for (const { versionId, mended, from, name } of await engine.repair.mend(ids, { phones: [connected] })) {
    const version = library
      .records()
      .flatMap(({ versions }) => versions)
      .find(({ id }) => id === versionId);
    world.count(mended ? `mended from ${from?.kind}` : 'not mended');
    if (mended && !oracle.library.isWhole(version))
      oracle.facts.violate(`${name} is not mended, as was said.`);
    if (!mended && !fault && onPhone.has(version.sha256))
      oracle.facts.violate(`${name} was not mended, though the phone has it.`);
  }
}

/** What a person decides about the library, on one of the computers. */
export async function decide(world: World, event: Event) {
  const { type, phone, computer, pick, fault } = event;
  if (type === 'loseDegradedCopy') {
    await loseDegradedCopy(world, pick);
    return decide(world, { ...event, type: pick & 8 ? 'emptyTrash' : 'expire' });
  }
  const given = <T>(item: T | undefined, use: (item: T) => Promise<unknown>) => {
    if (item !== undefined) world.count(`decision ${type}`);
    return item && use(item);
  };
  const answering = (answer: EditAnswer) => async (engine: Engine) => {
    const edits = (await engine.edits()).filter(
      ({ version }) => version.state !== { decline: 'declined', reopen: 'waiting' }[answer],
    );
    return given(choose(edits, pick), ({ version }) => engine.answerEdit(version.id, answer));
  };
  const decisions: Record<
    Exclude<keyof typeof LIBRARY_EVENTS, 'loseDegradedCopy'>,
    (engine: Engine, phone: Phone) => Promise<unknown>
  > = {
    trash: async (engine) =>
      given(
        chooseByName(await engine.photos(), pick, ({ name }) => name),
        ({ id }) => engine.trash.put(id),
      ),
    restoreFromTrash: async ({ trash }) =>
      given(choose(await trash.list(), pick), ({ id }) => trash.restore(id)),
    emptyTrash: async ({ trash }) => trash.empty(await trash.forecast(await trash.list())),
    giveUpLastCopies: async ({ trash }) =>
      trash.empty(await trash.forecast(await trash.list()), { includeLastCopies: true }),
    forgetPhone: ({ phones }) => phones.forget(world.phones[phone].info.id),
    async replacePhone({ phones }, connected) {
      const { id } = world.phones[1 - phone].info;
      await phones.replace(connected, id, (await phones.handover(connected, id)).key);
      world.count('decision replacePhone');
    },
    async expire({ library }) {
      await library.setRetention(30);
      // A library counts only the time that it sees pass.
      for (const days of [7, 7, 7, 7, 2, 1]) {
        world.now += days * DAY;
        await library.cleanUp();
      }
    },
    async cleanUp({ library }) {
      world.now += 2 * DAY;
      await library.cleanUp();
    },
    async revert(engine) {
      const versions = (await engine.photos()).flatMap((photo) => photo.versions);
      const earlier = versions.filter(({ state }) => state === 'previous' || state === 'trashed');
      return given(choose(earlier, pick), ({ id }) => engine.revert(id));
    },
    approveEdit: answering('replace'),
    separateEdit: answering('keepBoth'),
    declineEdit: answering('decline'),
    reopenEdit: answering('reopen'),
    async settleConflict(engine) {
      return given(choose(await engine.conflicts(), pick), ({ id, versions }) => {
        const rivals = versions.filter(({ state }) => state === 'conflict' || state === 'current');
        return engine.settleConflict(
          id,
          choose(['both', ...rivals.map((rival) => rival.id)], pick >> 3) ?? 'both',
        );
      });
    },
    repair: async ({ repair }) => given(choose(await repair.find(), pick), (pair) => repair.apply([pair])),
    ...arranging(world, event),
    verify: ({ library }) => library.verify(),
    mend: (engine, connected) => mend(world, event, engine, connected),
  };

  // Once a retention is set, any clean-up may purge what has expired.
  const expires = type === 'cleanUp' && (await world.library.open().retention()) !== null;
  const forgotten = { forgetPhone: phone, replacePhone: 1 - phone }[type];
  const permit = world.oracle.open({
    decision: expires ? 'expire' : forgotten === undefined ? type : 'forgetPhone',
    phone: forgotten,
  });
  await world.computers[computer].use(phone, { fault }, decisions[type]);
  world.oracle.close(permit);
  if (forgotten !== undefined) world.computers[computer].linkAlbums();
}
