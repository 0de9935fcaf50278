import { arch, type } from 'node:os';
import { readPackage } from '../../common/package-path.ts';
import { misuse } from '../../shared/errors.ts';
import { isMtp, needsDebugging } from '../../shared/mtp.ts';
import type { PhoneReport, StepResult } from '../../shared/phone-test.ts';
import type { Phone } from '../sync/phone.ts';
import { testVolume } from '../sync/phone-tests.ts';
import type { Core } from './part.ts';

/** Tries every step on each of a phone's volumes. It needs no library. */
export async function testPhone(
  { session, activeRuns, events }: Core,
  phone: Phone,
  signal?: AbortSignal,
): Promise<PhoneReport> {
  const { doctor, info } = phone;
  if (isMtp(info)) throw needsDebugging(info, 'Testing a phone');
  if (!doctor) {
    const cause = `${info.name} is a folder, and has no programs of its own to test.`;
    throw misuse(cause, 'Test a phone that is connected through adb.');
  }
  activeRuns.assertIdle(info.id);
  const { model, volumes } = await doctor.describe();
  const context = { phone, phoneTests: session.home.phoneTests };
  const steps: StepResult[] = [];
  try {
    for (const volume of volumes)
      steps.push(...(await testVolume(context, doctor, volume, { thorough: true, signal })));
  } finally {
    // Its plan says whether a test is due.
    events.emit('phoneChanged', info.id);
    events.changed('plans');
  }
  return {
    passed: steps.every(({ outcome }) => outcome !== 'failed'),
    albumen: readPackage().version,
    computer: `${type()} ${arch()}`,
    phone: model,
    steps,
  };
}
