import { expect, test } from 'vitest';
import { SENTENCES, sentenceOf } from '../../src/shared/reasons.ts';
import { CAMERA } from '../support/files.ts';
import { editOf, linked, picture } from './support/toy.ts';

const FOLDER = 'folder:/media/card';

test('no sentence about a folder says “on the phone”, whatever its values', () => {
  const source = { kind: 'copy', location: 'x' };
  const size = { width: 1, height: 1 };
  const values = {
    name: 'a',
    album: 'b',
    from: source,
    names: ['a'],
    locations: ['x'],
    unreached: [],
    count: 2,
    files: 2,
    days: 2,
    of: 2,
    kept: 1,
    needed: 1,
    free: 1,
    target: 1,
    reachable: 1,
    apps: ['a'],
    steps: ['a'],
    size,
    moves: { names: ['a'], count: 1 },
    mirrors: { names: ['a'], count: 1 },
    original: size,
    evidence: { code: 'new' },
    trashed: 'vanished',
    expiresAt: null,
    text: '',
    advice: '',
  };
  const sentences = (phoneId) =>
    Object.keys(SENTENCES).map((code) => sentenceOf({ ...values, code } as never, phoneId));
  const saysPhone = (sentence) => /\b(the|this) phone\b/i.test(sentence);
  expect(sentences('SERIAL').filter(saysPhone).length).toBeGreaterThan(20);
  expect(sentences(FOLDER).filter(saysPhone)).toEqual([]);
});

test('a folder’s plan and run speak of the folder, and leave its files’ names alone', async () => {
  const { newComputer, newPhone } = await linked({ 'x.jpg': picture(9) });
  const phone = newPhone(FOLDER, { 'Talking on the phone.jpg': picture(1), 'b.jpg': picture(2) });
  const computer = await newComputer({ phone });
  await computer.sync();
  phone.rename(`${CAMERA}/Talking on the phone.jpg`, `${CAMERA}/a.jpg`);
  phone.put('b.jpg', editOf(2), 'keep');
  const plan = await computer.plan();
  expect(plan.actions.find(({ kind }) => kind === 'replace').reason).toMatch(/^Edited in the folder\./);
  expect((await computer.apply(plan)).reasons['rename a.jpg']).toBe(
    'Renamed in the folder from DCIM/Camera/Talking on the phone.jpg.',
  );
});
