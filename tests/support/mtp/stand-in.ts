import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { writeAt } from '../files.ts';
import { type Behaviour, GET_OBJECT, GET_PARTIAL_OBJECT } from './responder.ts';

export { TRANSCODED } from './responder.ts';

export interface StandInState extends Behaviour {
  /** The USB serial. */
  serial: string | null;
  chargingOnly?: boolean;
  noPermissions?: boolean;
  /** The program that holds it. Empty for one that cannot be named. */
  heldBy?: string;
  /** The cable is pulled once a file of this name is asked for. */
  unplugsAt?: string;
  /** It sends nothing of a file of this name until this is taken back with `update`. */
  pausesAt?: string;
  /** It blocks the process that talks to it, as a stuck driver would. */
  freezes?: boolean;
}

export interface Plugged extends StandInState {
  attachment: string;
}

/**
 * A USB bus of stand-in phones and cameras. Give `env` to a command, a window or `createMtpBridge`.
 *
 *     const usb = createStandInBus();
 *     const phone = usb.add({ serial: 'A1' });
 *     phone.put('DCIM/Camera/a.jpg', bytes);
 *     phone.plug({ locked: true });
 */
export function createStandInBus() {
  const root = mkdtempSync(join(tmpdir(), 'albumen-mtp-'));
  const module = new URL('folder-bus.ts', import.meta.url);
  module.searchParams.set('dir', root);
  let ports = 0;

  /** A device that is plugged in. `dir` is its own storage, such as a rig phone's; it is made if not given. */
  function add({ dir, ...options }: Partial<StandInState> & { dir?: string } = {}) {
    const port = `1-${++ports}`;
    const at = (name: string) => join(root, port, name);
    const storage = dir ?? at('storage');
    mkdirSync(at('.'));
    // A phone whose storage is empty counts as locked.
    mkdirSync(join(storage, 'DCIM'), { recursive: true });
    const usual: StandInState = { serial: `STANDIN${ports}`, storages: [{ dir: storage }], ...options };
    let state: Plugged;
    const save = (next: Plugged) => {
      state = next;
      writeFileSync(at('next.json'), JSON.stringify(next));
      renameSync(at('next.json'), at('plugged.json'));
    };
    const requests = (): { code: number; name?: string }[] =>
      existsSync(at('requests'))
        ? readFileSync(at('requests'), 'utf8')
            .split('\n')
            .slice(0, -1)
            .map((line) => JSON.parse(line))
        : [];
    const device = {
      address: `usb:${port}`,
      serial: usual.serial,
      dir: storage,
      put: (path: string, bytes: Uint8Array | string, mtime?: number) => writeAt(storage, path, bytes, mtime),
      delete: (path: string) => rmSync(join(storage, path), { recursive: true }),
      /** Plugs it in afresh, as it was added but for these changes. Android does so too when its USB mode changes. */
      plug: (changes: Partial<StandInState> = {}) => save({ ...usual, ...changes, attachment: randomUUID() }),
      /** Changes it while it stays plugged in. A device that was ready is not looked at again until it is used. */
      update: (changes: Partial<StandInState>) => save({ ...state, ...changes }),
      unplug: () => rmSync(at('plugged.json'), { force: true }),
      requests,
      /** The names of the files whose bytes were asked for, in whole or in part. */
      fetched: () =>
        requests()
          .filter(({ code }) => code === GET_OBJECT || code === GET_PARTIAL_OBJECT)
          .map(({ name }) => name),
      forgetRequests: () => rmSync(at('requests'), { force: true }),
      /** The id of the process that has claimed it. */
      claimedBy: () => (existsSync(at('claimed')) ? Number(readFileSync(at('claimed'), 'utf8')) : undefined),
    };
    device.plug();
    return device;
  }

  return {
    env: { ALBUMEN_USB: module.href },
    add,
    remove: () => rmSync(root, { recursive: true, force: true, maxRetries: 5 }),
  };
}

export type StandInBus = ReturnType<typeof createStandInBus>;
export type StandIn = ReturnType<StandInBus['add']>;
