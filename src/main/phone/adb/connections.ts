import type { Connection, Connections, PhoneState } from '../../../shared/phone.ts';

/** The first of these that any connection has speaks for them all. */
const BY_INTEREST: PhoneState[] = [
  'ready',
  'locked',
  'unauthorised',
  'no-permissions',
  'debugging-off',
  'connecting',
  'offline',
  'unsupported',
];

/** For any of adb's states but `device`, which says only that the phone can be asked. */
export function stateOf(adbState: string): PhoneState {
  if (adbState === 'unauthorized') return 'unauthorised';
  if (adbState.startsWith('no permissions')) return 'no-permissions';
  if (['authorizing', 'connecting'].includes(adbState)) return 'connecting';
  return ['recovery', 'rescue', 'sideload', 'bootloader'].includes(adbState) ? 'unsupported' : 'offline';
}

/** A phone connected twice is listed once: by its best state, then by the order given. */
export function summarise(all: Connection[]): Connections {
  const ranked = all.toSorted((a, b) => BY_INTEREST.indexOf(a.state) - BY_INTEREST.indexOf(b.state));
  const connections = ranked.filter(
    ({ phoneId }, index) => !phoneId || ranked.findIndex((other) => other.phoneId === phoneId) === index,
  );
  return { state: connections[0]?.state ?? 'no-phone', connections };
}
