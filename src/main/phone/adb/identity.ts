import { hash } from 'node:crypto';
import type { PhoneInfo } from '../../../shared/phone.ts';
import { disconnected } from '../failures.ts';
import { isJunkSerial } from '../serial.ts';
import { SHORT_TIMEOUT_TICKS } from './link.ts';
import { quote, type Shell } from './shell.ts';
import { EXIT, requireVolume } from './storage.ts';

export interface Identity {
  info: PhoneInfo;
  sdk: number;
  /** Changes with each update of the system. */
  build: string;
  locked: boolean;
  /** A script that exits on any other phone. */
  requireSamePhone: string;
}

/** What tells one phone from another, best first, and the prefix that keeps the kinds of id apart. */
const ID_SOURCES = [
  { prefix: '', command: 'getprop ro.serialno' },
  { prefix: '', command: 'getprop ro.boot.serialno' },
  { prefix: 'android-id:', command: 'settings get secure android_id 2>/dev/null' },
  { prefix: 'model:', command: 'getprop ro.product.model' },
];

const DESCRIBE = `
echo "$(getprop ro.build.version.sdk)"
echo "$(getprop ro.product.marketname)"
echo "$(getprop ro.product.model)"
echo "$(getprop ro.build.fingerprint)"
${requireVolume('.')}`;

export async function identify(shell: Shell): Promise<Identity> {
  const { code, stdout } = await shell(DESCRIBE, { timeoutTicks: SHORT_TIMEOUT_TICKS });
  const [sdk, marketName, model, fingerprint] = stdout.split('\n');
  for (const { prefix, command } of ID_SOURCES) {
    const value = (await shell(command, { timeoutTicks: SHORT_TIMEOUT_TICKS })).stdout.replace(/\n+$/, '');
    if (isJunkSerial(value.trim())) continue;
    return {
      info: { id: prefix + value.trim(), name: marketName || model || 'Android phone', kind: 'adb' },
      sdk: Number(sdk),
      build: hash('sha256', `${sdk} ${fingerprint}`),
      locked: code === EXIT.locked,
      requireSamePhone: `[ "$(${command})" = ${quote(value)} ] || exit ${EXIT.otherPhone}`,
    };
  }
  throw disconnected(new Error('The phone gives neither a serial nor a model'));
}
