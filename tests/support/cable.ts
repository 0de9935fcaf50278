import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream/promises';
import { listen } from './ports.ts';
import type { RigPhone } from './rig.ts';

type Pace = (chunks: AsyncIterable<Buffer>) => AsyncIterable<Buffer>;

/** Reconnects the phone so that all it sends passes through `pace`, and points its `env` there. */
export async function layCable(rig: RigPhone, pace: Pace) {
  const [host, port] = rig.address.split(':');
  const relay = createServer({ noDelay: true }, (computer) => {
    const phone = connect({ host, port: Number(port), noDelay: true });
    pipeline(computer, phone, pace, computer).catch(() => {});
  });
  const address = `${host}:${await listen(relay.unref())}`;
  const cable = {
    pull: () => rig.adb('disconnect', address),
    async plug() {
      await rig.adb('connect', address);
      await rig.adb('-s', address, 'wait-for-device');
    },
  };
  await rig.adb('disconnect', rig.address);
  await cable.plug();
  rig.env.ANDROID_SERIAL = address;
  return cable;
}

/** A cable that holds back all after the first `size` bytes, until it is released. */
export async function layHeldCable(rig: RigPhone, size: number) {
  const [held, released] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  const cable = await layCable(rig, async function* (chunks) {
    let sent = 0;
    for await (const chunk of chunks) {
      sent += chunk.length;
      if (sent > size) {
        held.resolve();
        await released.promise;
      }
      yield chunk;
    }
  });
  return { ...cable, held: held.promise, release: released.resolve };
}
