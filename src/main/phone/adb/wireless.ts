import { AlbumenError, misuse } from '../../../shared/errors.ts';
import { notReady } from '../failures.ts';
import type { AdbServer } from './server.ts';

/** Wireless debugging, on Android 11 and later. Addresses are as the phone shows them: `192.168.1.20:37099`. */
export interface Wireless {
  /** With the address and code under "Pair device with pairing code". Needed once for each computer. */
  pair(address: string, code: string): Promise<void>;
  /** With the address on the Wireless debugging screen itself, whose port is another. */
  connect(address: string): Promise<void>;
}

const ADDRESS = /^(?<host>[a-z\d][\w.-]*):(?<port>\d{1,5})$/i;
const SAME_NETWORK = 'Check that the phone and this computer are on the same Wi-Fi';

export function wirelessOf(server: AdbServer): Wireless {
  async function attempt(work: () => Promise<void>, cause: string, advice: string): Promise<void> {
    try {
      await work();
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      if (code && !server.hasAdb) throw notReady('no-adb');
      throw new AlbumenError('phone-unavailable', `${cause} adb said: ${message.trim()}`, advice, {
        cause: error,
      });
    }
  }

  return {
    async pair(address, typedCode) {
      const { host, port } = parseAddress(address);
      const code = typedCode.replaceAll(/\s/g, '');
      if (!/^\d{6}$/.test(code)) {
        throw misuse('A pairing code has six digits.', 'Type the code that the phone shows.');
      }
      await attempt(
        () => server.pair(`${host}:${port}`, code),
        'The phone could not be paired.',
        `${SAME_NETWORK}, and keep the code on the phone’s screen: it changes, with its port, each time it is opened. Pairing needs adb 30 or later.`,
      );
    },

    async connect(address) {
      const { host, port } = parseAddress(address);
      await attempt(
        () => server.connect(host, port),
        `No phone could be reached at ${host}:${port}.`,
        `${SAME_NETWORK}, that it is paired, and that this is the port on the Wireless debugging screen, not the pairing one.`,
      );
    },
  };
}

function parseAddress(typed: string): { host: string; port: number } {
  const { host, port } = ADDRESS.exec(typed.trim())?.groups ?? {};
  if (host && Number(port) > 0 && Number(port) < 65536) return { host, port: Number(port) };
  throw misuse(
    `“${typed}” is not an address with a port.`,
    'Type it as the phone shows it, such as 192.168.1.20:37099.',
  );
}
