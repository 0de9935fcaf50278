import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { BadAnswer } from '../../src/main/phone/mtp/codes.ts';
import * as datasets from '../../src/main/phone/mtp/datasets.ts';
import { attachedOf, describeFromSysfs } from '../../src/main/phone/mtp/descriptors.ts';
import { holderOfNode, ownerIn } from '../../src/main/phone/mtp/holder.ts';
import { checkPath } from '../../src/main/phone/paths.ts';
import { AlbumenError } from '../../src/shared/errors.ts';
import { writeAt } from '../support/files.ts';
import { connectResponder } from '../support/mtp/in-process.ts';
import { END, GET_OBJECT } from '../support/mtp/responder.ts';
import { MTIME, readAll } from './helpers.ts';

const SEED = { seed: 21 };

/** Overwrites a few bytes, often with the largest count, and may cut the end off or add to it. */
const damage = fc
  .record({
    edits: fc.array(
      fc.tuple(fc.nat(400), fc.constantFrom([0xff, 0xff, 0xff, 0xff], [0], [1], [0x2f, 0], [0x80])),
      { maxLength: 3 },
    ),
    cut: fc.option(fc.nat(400), { freq: 2 }),
    extra: fc.uint8Array({ maxLength: 3 }),
  })
  .map(({ edits, cut, extra }) => (whole: Buffer) => {
    const bytes = Buffer.concat([
      whole.subarray(0, cut === null ? undefined : cut % (whole.length + 1)),
      extra,
    ]);
    for (const [at, values] of edits) Buffer.from(values).copy(bytes, at % (bytes.length || 1));
    return bytes;
  });

const FILES = Object.fromEntries(
  Array.from({ length: 9 }, (_, index) => [`DCIM/${index}.mp4`, String(index).repeat(600)]),
);

async function connect() {
  const device = await connectResponder();
  onTestFinished(device.stop);
  for (const [path, bytes] of Object.entries(FILES)) device.put(path, bytes, MTIME);
  return device;
}

test('a parser given any dataset, damaged in any way, gives a value or calls it malformed', async () => {
  const { phone, responder } = await connect();
  const samples = new Map<string, Buffer>();
  responder.onRequest = ({ code, parameters }, answer) =>
    void (Buffer.isBuffer(answer) && samples.set(`${code} ${parameters[2]}`, answer));
  await phone.listAll();
  const { parseTime: _, ...parsers } = datasets;
  const outcomes = new Set<string>();
  const dataset = fc.oneof(
    fc.constantFrom(...samples.values()),
    fc.uint8Array({ maxLength: 80 }).map(Buffer.from),
  );
  const property = fc.property(dataset, damage, (whole, spoil) => {
    for (const [name, parse] of Object.entries(parsers)) {
      try {
        parse(spoil(whole), 0xdc07);
        outcomes.add(`${name} parsed`);
      } catch (error) {
        if (!(error instanceof BadAnswer)) throw error;
        outcomes.add(`${name} refused`);
      }
    }
  });
  fc.assert(property, { ...SEED, numRuns: 2000 });
  expect(outcomes.size).toBe(2 * Object.keys(parsers).length);
});

test('damage to any one answer gives a clear error or sound paths, and the device works afterwards', async () => {
  const { phone, responder, host } = await connect();
  const { files } = await phone.listAll();
  let failures = 0;
  const property = fc.asyncProperty(fc.nat(24), fc.nat(3), damage, async (victim, part, spoil) => {
    await host.release();
    let request = 0;
    responder.onWire = ({ code }, blocks) => {
      if (request++ !== victim) return blocks;
      const all = [...blocks];
      // A file's own bytes have no checksum but USB's.
      const open = all.filter((block, index) => block !== END && !(code === GET_OBJECT && index === 1));
      return all.map((block) => (block === open[part % open.length] ? spoil(block) : block));
    };
    try {
      const listing = await phone.listAll();
      for (const { path } of [...listing.files, ...listing.unreadable, ...listing.unlisted]) {
        expect(() => checkPath(path)).not.toThrow();
      }
      expect(String(await readAll(phone, files[0]))).toBe(FILES[files[0].path]);
    } catch (error) {
      if (!(error instanceof AlbumenError)) throw error;
      failures++;
    }
    responder.onWire = undefined;
    await host.release();
    expect(await phone.listAll()).toMatchObject({ files, unlisted: [] });
  });
  await fc.assert(property, { ...SEED, numRuns: 250 });
  expect(failures).toBeGreaterThan(0);
});

test('a time is read in its own zone, or else in this computer’s', () => {
  vi.stubEnv('TZ', 'Asia/Kolkata');
  onTestFinished(() => void vi.unstubAllEnvs());
  const noon = Date.UTC(2024, 4, 1, 12) / 1000;
  const same = ['20240501T173000', '20240501T173000.0', '20240501T120000Z', '20240501T083000.5-0330'];
  expect(same.map(datasets.parseTime)).toEqual(same.map(() => noon));
  expect(['', '00000000T000000', '20241301T120000', 'yesterday'].map(datasets.parseTime)).toEqual(
    Array(4).fill(undefined),
  );
});

function scratch() {
  const dir = mkdtempSync(join(tmpdir(), 'albumen-system-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  return dir;
}

test('phones and cameras are told from other devices by their descriptors', async () => {
  const root = scratch();
  const devices = [
    ['Pixel 8', '06/01/01', 'ff/42/01'],
    ['Old phone', 'ff/ff/00/MTP'],
    ['SM-S901U', 'ff/42/01'],
    ['SAMSUNG_Android', '02/02/01'],
    ['Pixel USB-C earbuds', '01/01/00', '03/00/00'],
    ['Portable SSD T7', '08/06/50'],
    ['Pixel 8, not configured yet'],
  ];
  for (const [index, [product, ...kinds]] of devices.entries()) {
    const write = (entry: string, values: object) => {
      for (const [name, value] of Object.entries(values)) writeAt(root, `${entry}/${name}`, `${value}\n`);
    };
    write(`3-1.${index}`, { product, busnum: 3, devnum: 10 + index, ...(index === 0 && { serial: 'A1' }) });
    for (const [bInterfaceNumber, kind] of kinds.entries()) {
      const [bInterfaceClass, bInterfaceSubClass, bInterfaceProtocol, name = ''] = kind.split('/');
      write(`3-1.${index}:1.${bInterfaceNumber}`, {
        bInterfaceNumber,
        bInterfaceClass,
        bInterfaceSubClass,
        bInterfaceProtocol,
        interface: name,
      });
    }
  }
  expect((await describeFromSysfs(root)).flatMap(attachedOf)).toMatchObject([
    { address: 'usb:3-1.0', attachment: '003/010', name: 'Pixel 8', serial: 'A1', transfers: true },
    { name: 'Old phone', serial: null, transfers: true },
    { name: 'SM-S901U', transfers: false },
    { name: 'SAMSUNG_Android', transfers: false },
  ]);
});

test('the program that holds a device is named, and is never adb', async () => {
  const proc = scratch();
  for (const [pid, command, node] of [
    [1, '/usr/bin/adb\0server', '003/010'],
    [2, '/usr/bin/scanner', '003/011'],
    [3, '/usr/libexec/gvfsd-mtp\0--spawner', '003/010'],
  ]) {
    writeAt(proc, `${pid}/cmdline`, command);
    mkdirSync(join(proc, `${pid}/fd`));
    symlinkSync(`/dev/bus/usb/${node}`, join(proc, `${pid}/fd/9`));
  }
  expect(await holderOfNode('/dev/bus/usb/003/010', proc)).toBe('gvfsd-mtp');
  expect(await holderOfNode('/dev/bus/usb/003/012', proc)).toBeUndefined();

  const entry = (kind: number, owner: string) =>
    `+-o IOUSBHostInterface@0\n  {\n    "bInterfaceClass" = ${kind}\n    "UsbExclusiveOwner" = "pid 7, ${owner}"\n  }\n`;
  expect(ownerIn(entry(255, 'adb') + entry(14, 'UVCAssistant') + entry(6, 'ptpcamerad'))).toBe('ptpcamerad');
});
