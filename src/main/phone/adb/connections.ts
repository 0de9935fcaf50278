import type { Connection, Connections, PhoneState } from '../../../shared/phone.ts';

/** The overall state is the first of these that any connection has. */
const STATE_PRIORITY: PhoneState[] = [
  'ready',
  'locked',
  'unauthorised',
  'held',
  'charging-only',
  'no-permissions',
  'debugging-off',
  'connecting',
  'offline',
  'unsupported',
];

/** Translates any of adb's states except `device`, which needs a further check on the phone. */
export function stateOf(adbState: string): PhoneState {
  if (adbState === 'unauthorized') return 'unauthorised';
  if (adbState.startsWith('no permissions')) return 'no-permissions';
  if (['authorizing', 'connecting'].includes(adbState)) return 'connecting';
  return ['recovery', 'rescue', 'sideload', 'bootloader'].includes(adbState) ? 'unsupported' : 'offline';
}

/** A phone connected twice is listed once: by its best state, then by the order given. */
export function summarise(all: Connection[]): Connections {
  const ranked = all.toSorted((a, b) => STATE_PRIORITY.indexOf(a.state) - STATE_PRIORITY.indexOf(b.state));
  const connections = ranked.filter(
    ({ phoneId }, index) => !phoneId || ranked.findIndex((other) => other.phoneId === phoneId) === index,
  );
  return { state: connections[0]?.state ?? 'no-phone', connections };
}
