// The bus that the MTP process loads through ALBUMEN_USB. It follows the files that stand-in.ts writes.
import { appendFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { type Bus, UsbError } from '../../../src/main/phone/mtp/bus.ts';
import { GET_OBJECT, Responder } from './responder.ts';
import type { Plugged } from './stand-in.ts';

const root = new URL(import.meta.url).searchParams.get('dir') as string;
const responders = new Map<string, Responder>();

function stateOf(port: string): Plugged | undefined {
  try {
    return JSON.parse(readFileSync(join(root, port, 'plugged.json'), 'utf8'));
  } catch {
    return undefined;
  }
}

export const bus: Bus = {
  list: async () =>
    readdirSync(root).flatMap((port) => {
      const state = stateOf(port);
      if (!state) return [];
      const { attachment, model = 'Stand-in Phone', serial, chargingOnly } = state;
      return { address: `usb:${port}`, attachment, name: model, serial, transfers: !chargingOnly };
    }),

  async claim({ address, attachment }) {
    const port = address.slice('usb:'.length);
    const state = () => {
      const now = stateOf(port);
      if (now?.attachment !== attachment) throw new UsbError('gone');
      return now;
    };
    const { heldBy, noPermissions } = state();
    if (noPermissions) throw new UsbError('no-permissions');
    if (heldBy !== undefined) throw new UsbError('held', { heldBy });

    const responder = responders.get(attachment) ?? new Responder(state);
    responders.set(attachment, responder);
    let fetching: string | undefined;
    responder.onRequest = ({ code, name }) => {
      appendFileSync(join(root, port, 'requests'), `${JSON.stringify({ code, name })}\n`);
      fetching = code === GET_OBJECT ? name : undefined;
      return undefined;
    };
    const claimed = join(root, port, 'claimed');
    writeFileSync(claimed, String(process.pid));
    return {
      packetSize: responder.packetSize,
      async write(command) {
        while (state().freezes) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100);
        await responder.write(command);
      },
      async read(length) {
        while (fetching && state().pausesAt === fetching) await setTimeout(20);
        if (fetching && state().unplugsAt === fetching) rmSync(join(root, port, 'plugged.json'));
        state();
        return responder.read(length);
      },
      clearHalts: async () => {},
      release: async () => rmSync(claimed, { force: true }),
    };
  },
};
