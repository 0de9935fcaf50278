import { describe, expect, test, vi } from 'vitest';
import { CAMERA, hashesOf } from '../support/files.ts';
import { at } from './support/computer.ts';
import { failure, onCommit } from './support/faults.ts';
import { backedUp, offloaded, picture } from './support/toy.ts';

const FILES = { 'a.jpg': picture(1), 'v.mp4': picture(2) };
const FINISHED = { state: 'finished', outcomes: { failed: { count: 0 }, skipped: { count: 0 } } };

const pinnedIn = async (computer) =>
  (await computer.records()).flatMap(({ versions }) => versions[0].pins.map(({ path }) => path)).sort();

describe.each(['library-unavailable', 'library-full'] as const)('with every write refused as %s,', (code) => {
  /** Until the result is called. */
  function refuseWrites({ library }) {
    const writes = ['stage', 'pin', 'unpin', 'move', 'trash', 'retire', 'discard', 'promote', 'cleanUp'];
    const spies = writes.map((write) => vi.spyOn(library, write).mockRejectedValue(failure(code)));
    return () => {
      for (const spy of spies) spy.mockRestore();
    };
  }

  test('a restore finishes and tells the gallery, and its pins end on a later run', async () => {
    const { computer, phone } = await offloaded(FILES);
    const allowWrites = refuseWrites(computer);
    phone.announced.length = 0;
    expect(await computer.restore(CAMERA)).toMatchObject(FINISHED);
    expect(phone.contents()).toEqual(hashesOf(FILES));
    expect(phone.announced.toSorted()).toEqual(['a.jpg', 'v.mp4', 'v.mp4.jpg'].map(at));

    computer.restart();
    expect(await computer.restore(CAMERA)).toMatchObject(FINISHED);
    expect(await pinnedIn(computer)).toHaveLength(2);
    allowWrites();
    expect(await computer.steps()).toEqual([]);
    expect(await pinnedIn(computer)).toEqual([]);
    expect(computer.index.journal.owed(phone.info.id)).toEqual([]);
  });

  test('an owed unpin spares the pin of a preview that another computer has put back', async () => {
    const { computer, newComputer } = await offloaded(FILES);
    const allowWrites = refuseWrites(computer);
    await computer.restore(CAMERA);
    allowWrites();
    await (await newComputer()).offload('v.mp4');
    await computer.plan();
    expect(await pinnedIn(computer)).toEqual([at('v.mp4.jpg')]);
  });

  test('an interrupted offload or upload does not hold up a restore', async () => {
    const { computer, phone } = await offloaded(FILES);
    phone.put('b.mp4', picture(3));
    await computer.sync();
    phone.beforeStep = (step) => step === 'place:remove-old' && phone.unplug();
    await computer.offload('b.mp4');
    phone.beforeStep = undefined;
    phone.plug();
    const allowWrites = refuseWrites(computer);
    expect(await computer.restore('a.jpg')).toMatchObject(FINISHED);
    allowWrites();

    phone.put('c.jpg', picture(4));
    const lostReply = onCommit(computer, async (commit) => {
      await commit();
      throw failure(code);
    });
    await computer.sync();
    lostReply.mockRestore();
    // The upload turns out to be garbled, and cannot be discarded yet.
    const { receipt } = computer.library;
    vi.spyOn(computer.library, 'receipt').mockImplementation(async (id) => ({
      ...(await receipt(id)),
      checksum: '0'.repeat(64),
    }));
    refuseWrites(computer);
    expect(await computer.restore(CAMERA)).toMatchObject(FINISHED);
    expect(computer.library.discard).toHaveBeenCalled();
    expect(phone.contents()).toEqual(hashesOf({ ...FILES, 'b.mp4': picture(3), 'c.jpg': picture(4) }));
  });

  test('a changed photo is still compared, and a changed video waits with the reason', async () => {
    const { computer, phone } = await backedUp(FILES);
    phone.put('a.jpg', picture(3));
    phone.put('v.mp4', picture(4));
    const allowWrites = refuseWrites(computer);
    expect(await computer.plan()).toMatchObject({
      actions: [{ kind: 'upload', reason: expect.stringContaining('A different picture') }],
      left: [{ path: at('v.mp4'), reason: expect.stringContaining(`The test says ${code}`) }],
    });
    allowWrites();
    expect(await computer.steps()).toEqual(['upload a.jpg', 'upload v.mp4']);
  });
});
