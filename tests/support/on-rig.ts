import { describe, onTestFinished } from 'vitest';
import { type RigOptions, rigSkipReason, startRigPhone } from './rig.ts';

/** `describe`, skipped with the reason where the rig cannot run. */
export function describeOnRig(title: string, tests: () => void) {
  if (rigSkipReason) describe.skip(`${title} (${rigSkipReason})`, tests);
  else describe(title, tests);
}

/** A phone on the rig that stops when the test ends. */
export async function rigForTest(options?: RigOptions) {
  const rig = await startRigPhone(options);
  onTestFinished(() => rig.stop());
  return rig;
}
