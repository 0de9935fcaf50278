// No space is freed on a volume until the phone's own programs have passed a test there, on its present build.

import { hasCode } from '../../shared/errors.ts';
import { type StepResult, TEST_STEPS } from '../../shared/phone-test.ts';
import type { Unworded, Warning } from '../../shared/plan.ts';
import type { Action } from '../db/action.ts';
import { noRoomForPreview } from './apply/free-space.ts';
import { Refused } from './failures.ts';
import { volumeOf } from './paths.ts';
import type { Doctor, Phone, TestOptions } from './phone.ts';

export interface TestRecord {
  build: string;
  /** The step that was needed, and failed. */
  failure: { step: string; text: string } | null;
}

/** The last finished test of each volume. Losing one only has it run again. */
export interface TestRecords {
  get(phoneId: string, volume: string): TestRecord | undefined;
  set(phoneId: string, volume: string, record: TestRecord | undefined): void;
}

interface Tested {
  phone: Phone;
  phoneTests: TestRecords;
}

function failureIn(steps: StepResult[]): TestRecord['failure'] {
  const failed = steps.find(({ outcome }) => outcome === 'failed');
  return failed ? { step: TEST_STEPS[failed.step].title, text: failed.detail ?? '' } : null;
}

function isDue({ phone, phoneTests }: Tested, volume: string): boolean {
  if (!phone.doctor) return false;
  const last = phoneTests.get(phone.info.id, volume);
  return last?.build !== phone.doctor.build || last.failure !== null;
}

export async function testVolume(
  { phone, phoneTests }: Tested,
  doctor: Doctor,
  volume: string,
  options: TestOptions,
): Promise<StepResult[]> {
  // After an interruption the next offload tests again, which also removes whatever was left.
  phoneTests.set(phone.info.id, volume, undefined);
  const steps = await doctor.test(volume, options);
  phoneTests.set(phone.info.id, volume, { build: doctor.build, failure: failureIn(steps) });
  return steps;
}

/** Tells a review that a test comes first, and how the last one failed. */
export function testWarnings(context: Tested, actions: readonly Action[]): Unworded<Warning>[] {
  const { phone, phoneTests } = context;
  const albums = new Set(actions.flatMap(({ kind, album }) => (kind === 'offload' ? album : [])));
  const due = [...new Set([...albums].map(volumeOf))].filter((volume) => isDue(context, volume));
  if (due.length === 0) return [];
  const records = due.flatMap((volume) => phoneTests.get(phone.info.id, volume) ?? []);
  const failure = records.find(({ failure, build }) => failure && build === phone.doctor?.build)?.failure;
  const because = failure
    ? ({ code: 'test-failed-before', ...failure } as const)
    : ({ code: 'test-first', updated: records.length > 0 } as const);
  return [{ kind: 'phone-test', because }];
}

/** Tests each volume at most once in a run. */
export class TestGate {
  readonly #context: Tested;
  readonly #tests = new Map<string, Promise<StepResult[]>>();

  constructor(context: Tested) {
    this.#context = context;
  }

  /** Rejects unless the offload's volume passes. Undefined if no test is due. */
  require({ album, size, frees = 0 }: Action): Promise<void> | undefined {
    const { doctor } = this.#context.phone;
    const volume = volumeOf(album);
    if (!doctor) return undefined;
    if (!this.#tests.has(volume) && isDue(this.#context, volume))
      this.#tests.set(volume, testVolume(this.#context, doctor, volume, { thorough: false }));
    return this.#tests.get(volume)?.then(
      (steps) => {
        const failure = failureIn(steps);
        if (failure) throw new Refused('file-unavailable', { code: 'test-failed', ...failure });
      },
      (error: unknown) => {
        throw hasCode(error, 'phone-full')
          ? new Refused('phone-full', noRoomForPreview(size - frees))
          : error;
      },
    );
  }
}
