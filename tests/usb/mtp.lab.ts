// Runs inside scripts/usb-lab, on the responder that scripts/usb/mtp.sh has plugged in.
import { execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { MtpPhone } from '../../src/main/phone/mtp/mtp-phone.ts';
import { linkToProcess } from '../../src/main/phone/mtp/process.ts';
import { phoneContract } from '../phone/contract.ts';
import { failsWith, listed, readAll, readAround } from '../phone/helpers.ts';
import { sha256, writeAt } from '../support/files.ts';

const { RESPONDER, STORAGE, PORT } = process.env;
if (!existsSync('/run/job/boot')) throw new Error('This opens real USB devices, so it runs only in the lab.');

const address = `usb:${PORT}`;
const link = linkToProcess(undefined);
const release = () => link.call((host) => host.release());
const devices = () => link.call((host) => host.devices(60_000));
const open = async () => new MtpPhone(link, await link.call((host) => host.open(address, 60_000)));
afterAll(() => link.close());

function put(path: string, bytes: Uint8Array | string, mtime?: number) {
  // QEMU's device looks at a file once in a session, and afterwards notices only its removal.
  if (RESPONDER === 'qemu') {
    rmSync(join(STORAGE, path), { force: true });
    void release();
  }
  writeAt(STORAGE, path, bytes, mtime);
}

describe(`${RESPONDER} on the bus`, () => {
  test('is held while libmtp has it, and ready afterwards', async () => {
    put('DCIM/held.jpg', randomBytes(1 << 20));
    // It writes the file into a pipe that nobody reads, and so keeps the device.
    execFileSync('mkfifo', ['/run/held']);
    const id = /File ID: (\d+)/.exec(execFileSync('mtp-files', { encoding: 'utf8', stdio: 'pipe' }))[1];
    const holder = spawn('mtp-connect', ['--getfile', id, '/run/held'], { stdio: 'ignore' });
    const ended = once(holder, 'exit');
    await expect
      .poll(() => existsSync(`/sys/bus/usb/devices/${PORT}:1.0/driver`), { timeout: 60_000 })
      .toBe(true);
    const whileHeld = await devices();
    holder.kill('SIGKILL');
    await ended;
    rmSync('/run/held');
    expect(whileHeld).toMatchObject([{ address, state: 'held', heldBy: 'mtp-connect' }]);
    expect(await devices()).toMatchObject([{ address, state: 'ready' }]);
    expect(existsSync(`/sys/bus/usb/devices/${PORT}:1.0/driver`)).toBe(false);
  });

  test('can be read after the process was killed in the middle of a file', async () => {
    const bytes = randomBytes(16 << 20);
    put('DCIM/killed.mp4', bytes);
    const phone = await open();
    const file = await listed(phone, 'DCIM/killed.mp4');
    const kill = () => {
      const [worker] = readFileSync('/proc/thread-self/children', 'utf8').split(' ');
      process.kill(Number(worker), 'SIGKILL');
    };
    await failsWith(readAround(phone, file, kill), 'phone-unavailable');
    expect(sha256(await readAll(await open(), file))).toBe(sha256(bytes));
    rmSync(join(STORAGE, file.path));
  });

  test('tells the size of a file over 4 GB, and sends its start', async () => {
    put('DCIM/large.mp4', 'start');
    truncateSync(join(STORAGE, 'DCIM/large.mp4'), 2 ** 32 + 1000);
    const phone = await open();
    expect((await listed(phone, 'DCIM/large.mp4')).size).toBe(2 ** 32 + 1000);
    expect(Buffer.from((await phone.peek(['DCIM/large.mp4'], 5)).get('DCIM/large.mp4')).toString()).toBe(
      'start',
    );
    rmSync(join(STORAGE, 'DCIM/large.mp4'));
  });
});

describe(`the contract on ${RESPONDER}`, () => {
  const subject = async () => ({
    phone: await open(),
    put,
    delete: (path) => rmSync(join(STORAGE, path)),
    unplug: () => execFileSync('bash', ['-c', 'unplug_phone']),
    stop() {},
  });
  // umtp-responder cuts long names short, and has no characters beyond 16 bits.
  const limits =
    RESPONDER === 'qemu' ? { hidesDotNames: true, garbles: /[^\n -~]/ } : { garbles: /^.{200}|🌅/ };
  phoneContract(subject, { overMtp: true, ...limits });
});
