import { expect, test } from 'vitest';
import { MemoryPhone, type PhoneStep } from '../support/memory-phone.ts';
import { expected, failsWith, placement } from './helpers.ts';

function swapWith(step: PhoneStep, act: (phone: MemoryPhone) => void) {
  const phone = new MemoryPhone({ now: () => 5000 });
  phone.write('a.heic', 'old');
  phone.beforeStep = (reached) => reached === step && act(phone);
  const replaces = expected('a.heic', 'old');
  return {
    placing: phone.place(placement('a.jpg', 'newer!', { replaces, temporaryPath: '.albumen-1.tmp' })),
    contents: () => Object.fromEntries(phone.files().map(({ path, bytes }) => [path, String(bytes)])),
  };
}

const STEPS: [PhoneStep, Record<string, string>][] = [
  ['place', {}],
  ['place:push-rest', { '.albumen-1.tmp': 'new' }],
  ['place:swap', { '.albumen-1.tmp': 'newer!' }],
  ['place:renamed', { 'a.jpg': 'newer!' }],
  ['place:remove-old', { 'a.jpg': 'newer!' }],
];

test.each(STEPS)('unplugged before %s, it leaves what a real phone could', async (step, left) => {
  const { placing, contents } = swapWith(step, (phone) => phone.unplug());
  await failsWith(placing, 'phone-unavailable');
  expect(contents()).toEqual({ 'a.heic': 'old', ...left });
});

test.each(STEPS)('an edit before %s is kept', async (step) => {
  const { placing, contents } = swapWith(step, (phone) => phone.write('a.heic', 'odd', 'keep'));
  await failsWith(placing, 'stale');
  expect(contents()).toEqual({ 'a.heic': 'odd' });
});

test.each(['place', 'place:push-rest'] as const)(
  'filling up before %s leaves no temporary file',
  async (step) => {
    const { placing, contents } = swapWith(step, (phone) => {
      phone.capacity = 8;
    });
    await failsWith(placing, 'phone-full');
    expect(contents()).toEqual({ 'a.heic': 'old' });
  },
);
