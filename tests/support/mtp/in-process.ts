import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Bus, UsbError } from '../../../src/main/phone/mtp/bus.ts';
import { createHost } from '../../../src/main/phone/mtp/host.ts';
import { MtpPhone } from '../../../src/main/phone/mtp/mtp-phone.ts';
import { Transfers } from '../../../src/main/phone/mtp/transfers.ts';
import { writeAt } from '../files.ts';
import { type Behaviour, type Request, Responder } from './responder.ts';

interface Options extends Partial<Behaviour> {
  serial?: string | null;
  longestPause?: number;
}

/** The whole client and a responder, with no process between them and the test. A timeout takes no time. */
export async function connectResponder({ serial = 'SERIAL1', longestPause, ...options }: Options = {}) {
  const root = mkdtempSync(join(tmpdir(), 'albumen-mtp-'));
  const dir = join(root, 'own');
  mkdirSync(join(dir, 'DCIM'), { recursive: true });
  const behaviour: Behaviour = { storages: [{ dir }], ...options };
  const responder = new Responder(() => behaviour);
  const requests: Request[] = [];
  const cable = { plugged: true, claimed: false, claims: 0 };
  const ifPlugged = () => {
    if (!cable.plugged) throw new UsbError('gone');
    return responder;
  };
  const bus: Bus = {
    list: async () => [{ address: 'usb:1-1', attachment: '1', name: 'On the bus', serial, transfers: true }],
    async claim() {
      ifPlugged();
      cable.claimed = true;
      cable.claims++;
      return {
        packetSize: responder.packetSize,
        read: async (length) => ifPlugged().read(length),
        async write(command) {
          await ifPlugged().write(command);
          requests.push(responder.lastRequest);
        },
        clearHalts: async () => {},
        async release() {
          cable.claimed = false;
        },
      };
    },
  };
  const transfers = new Transfers();
  const host = createHost(bus, transfers, longestPause);
  const link = { transfers, call: (request) => request(host), close: () => host.release() };
  const phone = new MtpPhone(link, await host.open('usb:1-1', 60_000));
  return {
    phone,
    host,
    root,
    dir,
    behaviour,
    responder,
    requests,
    cable,
    put: (path: string, bytes: Uint8Array | string, mtime?: number) => writeAt(dir, path, bytes, mtime),
    delete: (path: string) => rmSync(join(dir, path)),
    unplug() {
      cable.plugged = false;
    },
    async stop() {
      await phone.close();
      rmSync(root, { recursive: true, force: true });
    },
  };
}
