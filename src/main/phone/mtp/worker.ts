// The MTP process. It alone loads native USB code and talks to devices.
import { inspect } from 'node:util';
import { createBirpc } from 'birpc';
import { AlbumenError } from '../../../shared/errors.ts';
import type { Bus } from './bus.ts';
import { chunkSender, type SentChunk } from './chunk-file.ts';
import { createHost, type Host, type Receiver } from './host.ts';
import { usbBus } from './usb-bus.ts';

const BEAT_MS = 1000;

// Ctrl-C reaches this process too, which must still read the file in hand to its end.
process.on('SIGINT', () => {});

const named = process.env.ALBUMEN_USB;
const loading: Promise<Bus> = named
  ? import(/* @vite-ignore */ named).then(({ bus }) => bus)
  : Promise.resolve(usbBus());
const bus: Bus = {
  list: async () => (await loading).list(),
  claim: async (device) => (await loading).claim(device),
};

const send = (message: unknown): void => {
  if (process.connected) process.send?.(message, () => {});
};
// The first argument is the descriptor of the file for chunks, if there is one.
const sendChunk = chunkSender(Number(process.argv[2]));
const host = createHost(bus, {
  deliver: (transfer, chunk) => sendChunk(chunk, (sent) => app.deliver(transfer, sent)),
});
const app = createBirpc<Receiver<SentChunk>, Host>(host, {
  post: send,
  on: (listener) => process.on('message', listener),
  // An error crosses without its class or its own fields.
  serialize: (message) => {
    const { e: error } = message;
    if (!(error instanceof AlbumenError)) return message;
    return {
      ...message,
      e: {
        code: error.code,
        message: error.message,
        advice: error.advice,
        cause: error.cause && inspect(error.cause),
      },
    };
  },
  timeout: -1,
});

setInterval(send, BEAT_MS, 'beat').unref();
process.once('disconnect', async () => {
  app.$close();
  await host.release();
  process.exit();
});
