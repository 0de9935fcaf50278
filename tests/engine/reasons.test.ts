import { expect, onTestFinished, test } from 'vitest';
import { AlbumenError } from '../../src/shared/errors.ts';
import { SENTENCES } from '../../src/shared/reasons.ts';
import { at } from './support/computer.ts';
import { backedUp, linked, picture } from './support/toy.ts';

function rewordEverything() {
  const before = { ...SENTENCES };
  onTestFinished(() => void Object.assign(SENTENCES, before));
  for (const code of Object.keys(SENTENCES)) SENTENCES[code] = () => `Reworded ${code}.`;
}

test('a stopped run resumes after every sentence is reworded, and its history has the new words', async () => {
  const files = { 'a.jpg': picture(1), 'b.jpg': picture(2), 'c.jpg': picture(3), 'd.jpg': picture(4) };
  const { computer, phone } = await backedUp(files);
  const { id, versionId } = await computer.photo('b.jpg');
  await computer.library.trash(id, versionId, 'deleted');
  phone.put('copy.jpg', files['a.jpg']);
  phone.delete(at('c.jpg'));
  const plan = await computer.plan();
  computer.library.changes = () => Promise.reject(new AlbumenError('library-unavailable', 'Gone.', 'Wait.'));
  const stopped = await computer.apply(plan);
  expect(stopped).toMatchObject({ state: 'stopped', open: 3 });

  delete computer.library.changes;
  rewordEverything();
  computer.restart();
  expect(await computer.report(await computer.engine.resume(phone, stopped.id))).toMatchObject({
    jobs: { 'link copy.jpg': 'already-there', 'quarantine b.jpg': 'updated', 'trash c.jpg': 'updated' },
    reasons: { 'link copy.jpg': 'Reworded already-stored.' },
  });
  expect(await computer.engine.quarantine.list()).toMatchObject([
    { evidence: 'Reworded deleted-in-library.' },
  ]);
});

test('a job is stale when the facts in its reason have changed', async () => {
  const { computer, phone } = await backedUp({ 'a.jpg': picture(1) });
  phone.put('copy.jpg', picture(1));
  const plan = await computer.plan();
  const { id } = await computer.photo('a.jpg');
  await computer.library.move(id, { album: 'Camera', name: 'a.jpg' }, { album: 'Camera', name: 'z.jpg' });
  expect(computer.jobsOf(await computer.apply(plan))).toMatchObject([
    {
      outcome: 'skipped',
      because: { code: 'plan-changed' },
      reason: 'Things have changed since it was reviewed. Nothing was changed. Review it again.',
    },
  ]);
});

test('a plan gives a code beside each sentence', async () => {
  const { computer } = await linked({ 'a.jpg': picture(1), 'notes.txt': 'text' });
  expect(await computer.plan()).toMatchObject({
    actions: [{ because: { code: 'new' }, reason: 'Looks new on the phone. It is checked as it is copied.' }],
    left: [{ because: { code: 'not-media' }, reason: 'It is not a photo or a video.' }],
  });
});
