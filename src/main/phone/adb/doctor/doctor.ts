import { KeyedQueue } from '../../../../common/keyed-queue.ts';
import { AlbumenError, hasCode, wordsOf } from '../../../../shared/errors.ts';
import {
  type PhoneModel,
  type StepResult,
  TEST_STEPS,
  type TestStep,
} from '../../../../shared/phone-test.ts';
import type { Doctor, TestOptions } from '../../../sync/phone.ts';
import { cardOf } from '../../paths.ts';
import type { Identity } from '../identity.ts';
import { absolute, checkExit, PRINT_CARDS, requireVolume } from '../storage.ts';
import { type Parts, TestFolder } from './folder.ts';
import { PICTURE, stepsIn } from './steps.ts';

/** Not the fingerprint, the display id or the device's name: those can hold a person's name. */
const PROPERTIES = ['product.manufacturer', 'product.model', 'build.version.release', 'build.id'];

/** These change no file, so a failure of one does not spoil the next. */
const INDEPENDENT: TestStep[] = ['read', 'hash', 'times', 'flush', 'rename'];

/** A test removes the folder of any other. One phone can have two connections, the window's and a command's. */
const testing = new KeyedQueue();

export class AdbDoctor implements Doctor {
  readonly build: string;
  readonly #parts: Parts;
  readonly #identity: Identity;

  constructor(parts: Omit<Parts, 'sdk'>, identity: Identity) {
    this.build = identity.build;
    this.#parts = { ...parts, sdk: identity.sdk };
    this.#identity = identity;
  }

  async describe(): Promise<{ model: PhoneModel; volumes: string[] }> {
    const properties = PROPERTIES.map((name) => `echo "$(getprop ro.${name})"`);
    const result = await this.#parts.shell([requireVolume('.'), ...properties, PRINT_CARDS].join('\n'));
    checkExit(result, '.');
    const [maker = '', model = '', android = '', build = '', ...cards] = result.stdout.split('\n');
    return {
      model: { maker, model, android, sdk: this.#identity.sdk, build },
      volumes: ['', ...cards.filter((card) => cardOf(card) === card)],
    };
  }

  test(volume: string, options: TestOptions): Promise<StepResult[]> {
    return testing.run(this.#identity.info.id, () => this.#test(volume, options));
  }

  async #test(volume: string, { thorough, signal }: TestOptions): Promise<StepResult[]> {
    const { phone } = this.#parts;
    const folder = new TestFolder(this.#parts, volume || '.');
    const results: StepResult[] = [];
    const outcomeOf = (step: TestStep): string | undefined =>
      results.find((each) => each.step === step)?.outcome;

    const note = (
      step: TestStep,
      outcome: StepResult['outcome'],
      detail: string | null,
      start?: number,
    ): void => {
      const milliseconds = start === undefined ? 0 : Math.round(performance.now() - start);
      results.push({ step, storage: volume ? 'card' : 'phone', outcome, milliseconds, detail });
    };
    const attempt = async (step: TestStep, work: () => Promise<unknown>): Promise<void> => {
      const { needed } = TEST_STEPS[step];
      const start = performance.now();
      try {
        const measured = await work();
        note(step, 'passed', typeof measured === 'string' ? measured : null, start);
      } catch (error) {
        // Neither says anything about the phone's programs.
        if (hasCode(error, 'phone-unavailable')) throw error;
        if (needed && hasCode(error, 'phone-full')) throw tooFull(error);
        note(step, needed ? 'failed' : 'warning', this.#anonymous(error, folder.path, volume), start);
      }
    };

    try {
      for (const [name, work] of Object.entries(stepsIn(folder))) {
        const step = name as TestStep;
        if (!thorough && !TEST_STEPS[step].needed) break;
        signal?.throwIfAborted();
        const isSpoilt = INDEPENDENT.includes(step)
          ? outcomeOf('write') !== 'passed'
          : results.some(({ outcome }) => outcome === 'failed') ||
            (step === 'favourites' && outcomeOf('gallery') !== 'passed');
        if (isSpoilt) note(step, 'skipped', null);
        else if (typeof work === 'string') note(step, 'skipped', work);
        else await attempt(step, work);
      }
    } finally {
      await attempt('clean', async () => {
        await folder.remove();
        // Before Android 11, a gallery goes on showing a picture until it is told that it has gone.
        if (outcomeOf('gallery') === 'passed') await phone.announce([folder.sample(PICTURE).path]);
      }).finally(() => folder.release());
    }
    return results;
  }

  /** An error's first line, without what tells this phone or card from another. */
  #anonymous(error: unknown, folder: string, volume: string): string {
    const [text = ''] = wordsOf(error)[0].split('\n');
    const hidden = [
      [`${absolute(folder)}/`, ''],
      [`${folder}/`, ''],
      [absolute(folder), 'the test’s folder'],
      [folder, 'the test’s folder'],
      [volume, 'the card'],
      [this.#identity.info.id, 'the phone'],
    ] as const;
    return hidden.reduce((rest, [name, word]) => (name ? rest.replaceAll(name, word) : rest), text);
  }
}

function tooFull(cause: unknown): AlbumenError {
  const advice = 'Delete about 100 kB there, such as part of an app’s cache, and try again.';
  return new AlbumenError('phone-full', 'The phone, or its card, is too full to be tested.', advice, {
    cause,
  });
}
