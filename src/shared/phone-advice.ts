import type { Connection, PhoneState } from './phone.ts';

const ALLOW_DEBUGGING =
  'When the phone asks “Allow USB debugging?”, tick “Always allow from this computer” and tap Allow.';
const AUTO_BLOCKER =
  'If USB debugging is greyed out on a Samsung, turn off Auto Blocker in Settings › Security and privacy.';

const PLUG_IN =
  'Plug the phone in with a USB cable and unlock it. Some cables only charge, so try another if nothing happens.';
const CHOOSE_TRANSFER =
  'Swipe down from the top of its screen, tap the USB notification and choose “File transfer”.';

export const DEBUGGING_STEPS = [
  'On the phone, open Settings › About phone and tap “Build number” seven times. On a Samsung it is under “Software information”.',
  'Search Settings for “USB debugging” and turn it on. It lets a computer you approve reach your photos.',
  AUTO_BLOCKER,
  ALLOW_DEBUGGING,
];

/** The title has no full stop; the steps are sentences. */
export interface Advice {
  title: string;
  steps: string[];
}

export type Unready = Exclude<PhoneState, 'ready'>;

/** What is known of the connection that is in a state. */
export type Circumstances = Pick<Connection, 'heldBy'> & { kind?: string };

/** What to tell a person whose phone is not ready. */
export function adviceFor(state: Unready, { kind, heldBy }: Circumstances = {}): Advice {
  if (state === 'held' && heldBy)
    return { ...PHONE_ADVICE.held, title: `Another program, ${heldBy}, is using the phone` };
  return (kind === 'mtp' && MTP_ADVICE[state]) || PHONE_ADVICE[state];
}

const MTP_ADVICE: Partial<Record<Unready, Advice>> = {
  locked: {
    title: 'The phone is locked',
    steps: [
      'Unlock it with its PIN, pattern or password, and tap Allow if it asks about access to its data.',
      `If it is unlocked already, it is not sharing its files yet. ${CHOOSE_TRANSFER}`,
      'In a camera, check that there is a card.',
    ],
  },
  'no-permissions': {
    title: 'This computer does not let you use the phone’s USB connection',
    steps: [
      'On Debian or Ubuntu, run “sudo apt install libmtp-runtime” and “sudo usermod -aG plugdev $USER”. On Fedora, run “sudo dnf install libmtp”.',
      'Log out and in again, then plug the phone in again.',
    ],
  },
};

export const PHONE_ADVICE: Record<Unready, Advice> = {
  'no-adb': {
    title: 'Albumen needs USB debugging here, and that needs the free program adb',
    steps: [
      'On Debian or Ubuntu, run “sudo apt install adb”; on Fedora, “sudo dnf install android-tools”.',
      'On a Mac, run “brew install android-platform-tools”.',
      'On Windows, run “winget install Google.PlatformTools”, then start Albumen again.',
    ],
  },
  'no-phone': {
    title: 'No phone is connected',
    steps: [PLUG_IN, CHOOSE_TRANSFER, 'If it asks to allow access to its data, tap Allow.'],
  },
  'debugging-needed': {
    title: 'No phone is connected. On Windows it needs USB debugging',
    steps: [
      PLUG_IN,
      ...DEBUGGING_STEPS,
      'If the phone still does not appear, install the USB driver from its maker’s website.',
    ],
  },
  'debugging-off': { title: 'The phone is plugged in, but USB debugging is off', steps: DEBUGGING_STEPS },
  'charging-only': { title: 'The phone is only charging', steps: ['Unlock the phone.', CHOOSE_TRANSFER] },
  held: {
    title: 'Another program is using the phone',
    steps: [
      'Only one program at a time can read a phone. In a file manager, eject the phone and leave the cable in.',
      'Otherwise close that program. On a Mac it may be Photos, Preview, Image Capture or Android File Transfer.',
    ],
  },
  unauthorised: {
    title: 'The phone does not trust this computer yet',
    steps: [
      'Unlock the phone and look at its screen.',
      ALLOW_DEBUGGING,
      'If it does not ask, unplug the cable and plug it in again.',
    ],
  },
  'no-permissions': {
    title: 'This computer does not let you use the phone’s USB connection',
    steps: [
      'On the phone, tap the USB notification and choose “File transfer”.',
      'If that is not enough, on Debian or Ubuntu run “sudo apt install android-sdk-platform-tools-common” and “sudo usermod -aG plugdev $USER”.',
      'Log out and in again, then plug the phone in again.',
    ],
  },
  connecting: {
    title: 'The phone is still connecting',
    steps: ['Wait a few seconds, with the phone unlocked.'],
  },
  offline: {
    title: 'The phone is not answering',
    steps: [
      'Unplug the cable and plug it in again, straight into the computer rather than a hub.',
      'If that does not help, try another cable or restart the phone.',
    ],
  },
  locked: {
    title: 'The phone is locked',
    steps: [
      'Unlock it with its PIN, pattern or password. After a restart its photos stay sealed until you do.',
    ],
  },
  unsupported: {
    title: 'Albumen cannot work with this phone as it is',
    steps: [
      'If the phone shows a recovery or start-up menu, restart it normally.',
      'Albumen needs Android 8 or later. For an older phone, copy its DCIM folder to this computer and open that folder in Albumen.',
    ],
  },
};
