import type { PhoneState } from './phone.ts';

const ALLOW_DEBUGGING =
  'When the phone asks “Allow USB debugging?”, tick “Always allow from this computer” and tap Allow.';
const AUTO_BLOCKER =
  'If USB debugging is greyed out on a Samsung, turn off Auto Blocker in Settings › Security and privacy.';

/** What to tell a person whose phone is not ready. Titles have no full stop; steps are sentences. */
export const PHONE_ADVICE: Record<Exclude<PhoneState, 'ready'>, { title: string; steps: string[] }> = {
  'no-adb': {
    title: 'Albumen needs adb, Android’s free USB helper',
    steps: [
      'On Debian or Ubuntu, run “sudo apt install adb”; on Fedora, “sudo dnf install android-tools”.',
      'On a Mac, run “brew install android-platform-tools”.',
      'On Windows, run “winget install Google.PlatformTools”, then start Albumen again.',
    ],
  },
  'no-phone': {
    title: 'No phone is connected',
    steps: [
      'Plug the phone in with a USB cable and unlock it. Some cables only charge, so try another if nothing happens.',
      'The first time, open Settings › About phone and tap “Build number” seven times.',
      'Then search Settings for “USB debugging” and turn it on.',
      AUTO_BLOCKER,
      'On Windows, if the phone still does not appear, install the USB driver from its maker’s website.',
    ],
  },
  'debugging-off': {
    title: 'The phone is plugged in, but USB debugging is off',
    steps: [
      'On the phone, open Settings › About phone and tap “Build number” seven times. On a Samsung it is under “Software information”.',
      'Search Settings for “USB debugging” and turn it on. It lets a computer you approve reach your photos.',
      AUTO_BLOCKER,
      ALLOW_DEBUGGING,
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
