import { randomBytes } from 'node:crypto';
import { mkdirSync, renameSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { UsbError } from '../../src/main/phone/mtp/bus.ts';
import { OPERATION } from '../../src/main/phone/mtp/codes.ts';
import { sha256, writeAt } from '../support/files.ts';
import { connectResponder } from '../support/mtp/in-process.ts';
import {
  array,
  END,
  GET_OBJECT,
  GET_PARTIAL_OBJECT,
  header,
  integer,
  text,
} from '../support/mtp/responder.ts';
import { failsWith, listComplete, listed, MTIME, readAll, readAround } from './helpers.ts';

const [STORAGE_IDS, STORAGE_INFO, HANDLES, INFO, PROP_LIST] = [0x1004, 0x1005, 0x1007, 0x1008, 0x9805];
const pathsOf = (files) => files.map(({ path }) => path).sort();

async function connect(options?, files: Record<string, Uint8Array | string> = {}) {
  const device = await connectResponder(options);
  onTestFinished(device.stop);
  for (const [path, bytes] of Object.entries(files)) device.put(path, bytes, MTIME);
  const addCard = (name: string, storage = {}) => {
    const dir = join(device.root, name);
    writeAt(dir, `DCIM/${name}.jpg`, name);
    device.behaviour.storages.push({ dir, removable: true, ...storage });
  };
  const count = (code: number) => device.requests.filter((request) => request.code === code).length;
  return { ...device, addCard, count };
}

const THREE = { 'DCIM/a.jpg': 'a', 'DCIM/b.jpg': 'b'.repeat(2000), 'DCIM/c.jpg': 'c' };
const many = (count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`DCIM/${index}.jpg`, 'x'.repeat(index)]));

test('only operations that read are known, and every method keeps to them', async () => {
  // OpenSession, CloseSession and the Get operations of PTP and MTP.
  const reading = [0x1001, 0x1002, 0x1003, 0x1004, 0x1005, 0x1007, 0x1008, 0x1009, 0x101b, 0x9803, 0x9805];
  expect(Object.values(OPERATION)).toEqual(reading);
  const { phone, requests } = await connect({}, { ...many(12), 'Movies/a.mp4': 'video' });
  const { files } = await phone.listAll();
  await phone.spell('dcim');
  await readAll(phone, files[0]);
  await Promise.all([
    phone.peek(pathsOf(files), 3),
    phone.hash(pathsOf(files)),
    phone.freeSpace('.'),
    phone.favourites(),
  ]);
  expect(new Set(requests.map(({ code }) => code))).toEqual(new Set(reading));
  expect('place' in phone).toBe(false);
});

test.each([
  ['R5CT1', 'OWN', 'R5CT1'],
  ['0123456789ABCDEF', 'OWN', 'mtp:OWN'],
  [null, '0000', 'model:EOS R'],
])('with the USB serial %s and its own %s, a device is %s', async (serial, mtpSerial, id) => {
  const { phone } = await connect({ serial, mtpSerial, model: 'EOS\x1b R' });
  expect(phone.info).toEqual({ id, name: 'EOS R', kind: 'mtp' });
});

test('a device whose first answers make no sense is refused with the cause', async () => {
  const { host, responder, phone } = await connect();
  responder.onRequest = ({ code }) => (code === 0x1001 ? Buffer.alloc(20, 0xff) : undefined);
  const refusal = { code: 'phone-unavailable', message: expect.stringContaining('malformed answer') };
  await expect(phone.listAll()).rejects.toMatchObject(refusal);
  await expect(host.open('usb:1-1', 60_000)).rejects.toMatchObject(refusal);
});

describe('storages', () => {
  test('a card has the path that ADB gives it if its serial is told, and otherwise one that lasts', async () => {
    const { phone, addCard, behaviour } = await connect({}, THREE);
    addCard('told', { description: '1a2b-3c4d' });
    addCard('untold', { description: 'SD card' });
    addCard('twin', { description: 'SD card' });
    const { cards, files } = await phone.listAll();
    expect(cards[0]).toBe('/storage/1A2B-3C4D');
    expect(new Set(cards).size).toBe(3);
    const onCards = ['told', 'untold', 'twin'].map((name, index) => `${cards[index]}/DCIM/${name}.jpg`);
    expect(pathsOf(files)).toEqual([...Object.keys(THREE), ...onCards].sort());
    expect(await phone.hash(onCards)).toEqual(
      new Map(onCards.map((path) => [path, sha256(/\w+(?=\.jpg)/.exec(path)[0])])),
    );
    const told = await listed(phone, onCards[0]);

    // In another slot, and in another language.
    behaviour.storages = [behaviour.storages[0], { ...behaviour.storages[2], description: 'Carte SD' }];
    expect((await phone.listAll()).cards).toEqual([cards[1]]);
    expect(await phone.list('/storage/1A2B-3C4D/DCIM')).toMatchObject({ complete: false });
    await failsWith(readAll(phone, told), 'file-unavailable');
  });

  test('a camera with only a card is listed whole, and empty slots are passed over', async () => {
    const { phone, addCard, behaviour, responder } = await connect({ kind: 'camera' });
    behaviour.storages = [];
    addCard('card');
    responder.onRequest = ({ code }) => (code === STORAGE_IDS ? array(4, [0x20000, 0x10001]) : undefined);
    const { cards, files, unlisted } = await phone.listAll();
    expect({ files: pathsOf(files), unlisted }).toEqual({
      files: [`${cards[0]}/DCIM/card.jpg`],
      unlisted: [],
    });
    expect(await phone.list('DCIM')).toMatchObject({ complete: false });
  });
});

describe('unknown is not absent', () => {
  const WAYS_TO_LOCK = {
    'shows no storage': ({ behaviour }) => Object.assign(behaviour, { locked: true }),
    'shows an empty storage': ({ dir }) => rmSync(join(dir, 'DCIM'), { recursive: true }),
    'shows only its card': ({ addCard, responder }) => {
      addCard('card');
      responder.onRequest = ({ code, parameters }) =>
        code === STORAGE_INFO && parameters[0] === 0x10001 ? 0x2013 : undefined;
    },
  };

  test.each(Object.entries(WAYS_TO_LOCK))('a phone that %s is locked', async (_, lock) => {
    const device = await connect({}, THREE);
    const { phone, host } = device;
    const file = await listed(phone, 'DCIM/a.jpg');
    lock(device);
    expect(await phone.list('DCIM')).toEqual({ complete: false, reason: 'The phone is locked.' });
    expect(await phone.listAll()).toMatchObject({ files: [], unlisted: [{ path: '.' }] });
    await failsWith(readAll(phone, file), 'phone-unavailable');
    await failsWith(phone.hash([file.path]), 'phone-unavailable');
    expect(await host.devices(60_000)).toMatchObject([{ state: 'locked' }]);
  });

  test('a file on a phone that has locked since its last look is not gone', async () => {
    const { phone, behaviour } = await connect({}, THREE);
    const file = await listed(phone, 'DCIM/a.jpg');
    behaviour.locked = true;
    await failsWith(readAll(phone, file), 'phone-unavailable');
  });

  test.each(['list', 'listAll'])(
    'a phone that locks at any point of %s never gives a short listing',
    async (method) => {
      const { phone, behaviour, responder, requests } = await connect({}, THREE);
      for (let after = 1; ; after++) {
        Object.assign(behaviour, { locked: false });
        requests.length = 0;
        responder.onRequest = () => void Object.assign(behaviour, { locked: requests.length >= after });
        const listing = method === 'list' ? await phone.list('DCIM') : await phone.listAll();
        const isWhole = 'complete' in listing ? listing.complete : listing.unlisted.length === 0;
        if (isWhole) expect(pathsOf(listing.files)).toEqual(Object.keys(THREE));
        if (!behaviour.locked) return expect([isWhole, after > 8]).toEqual([true, true]);
      }
    },
  );

  test('a phone set to PTP vouches only for DCIM and Pictures', async () => {
    const { phone } = await connect({ kind: 'android-ptp' }, { ...THREE, 'Download/d.jpg': 'd' });
    expect((await listComplete(phone, 'DCIM')).files).toHaveLength(3);
    expect(await phone.list('Download')).toEqual({
      complete: false,
      reason: expect.stringContaining('File transfer'),
    });
    expect((await phone.listAll()).unlisted).toMatchObject([{ path: '.' }]);
  });
});

describe('listing', () => {
  test('a large folder takes a few requests, and agrees with a listing file by file', async () => {
    const files = { ...many(40), 'DCIM/inner/a.jpg': 'a' };
    const [android, camera] = [await connect({}, files), await connect({ kind: 'camera' }, files)];
    const [fast, slow] = [await android.phone.listAll(), await camera.phone.listAll()];
    expect(fast.files).toHaveLength(41);
    expect(fast.files).toEqual(slow.files);
    expect(android.count(INFO)).toBeLessThan(6);
  });

  test.each([
    ['refused', () => 0xa808],
    ['cut short', (answer) => answer.subarray(0, 100)],
    ['empty', () => integer(4, 0)],
    [
      'in another time zone',
      (answer) => Buffer.from(answer.toString('latin1').replace(/T\0.\0.\0/g, 'T\x002\x003\0'), 'latin1'),
    ],
  ])('property lists that are %s are done without', async (_, spoil) => {
    const { phone, responder } = await connect({}, many(12));
    const { files } = await listComplete(phone, 'DCIM');
    responder.onRequest = ({ code }, answer) => (code === PROP_LIST ? spoil(answer) : undefined);
    expect((await listComplete(phone, 'DCIM')).files).toEqual(files);
  });

  test('a file with a malformed description is unreadable, and the rest are listed', async () => {
    const { phone, responder } = await connect({}, THREE);
    responder.onRequest = ({ code, name }) =>
      code === INFO && name === 'b.jpg' ? Buffer.alloc(9) : undefined;
    for (const { files, unreadable } of [await listComplete(phone, 'DCIM'), await phone.listAll()]) {
      expect(pathsOf(files)).toEqual(['DCIM/a.jpg', 'DCIM/c.jpg']);
      expect(unreadable).toEqual([{ path: 'DCIM/b.jpg', reason: expect.stringContaining('malformed') }]);
    }
  });

  test('where not even its name is told, the folder is not vouched for', async () => {
    const { phone, responder } = await connect({ kind: 'camera' }, THREE);
    responder.onRequest = ({ code, name }) => (code === INFO && name === 'b.jpg' ? 0x2009 : undefined);
    expect(await phone.list('DCIM')).toMatchObject({ complete: false });
    const { files, unlisted } = await phone.listAll();
    expect([pathsOf(files), pathsOf(unlisted)]).toEqual([['DCIM/a.jpg', 'DCIM/c.jpg'], ['DCIM']]);
  });

  test('a file deleted during the listing is simply not in it', async () => {
    const device = await connect({ kind: 'camera' }, THREE);
    device.responder.onRequest = ({ name }) => void (name === 'a.jpg' && device.delete('DCIM/b.jpg'));
    expect(await listComplete(device.phone, 'DCIM')).toMatchObject({ files: { length: 2 }, unreadable: [] });
  });

  test.each(['../../x.jpg', '..', '', 'a\0b.jpg', '\ud800.jpg', 'a.jpg'])(
    'a file that is called %j leads nowhere',
    async (called) => {
      const { phone, responder } = await connect({}, THREE);
      responder.onRequest = ({ code, name }, answer) =>
        code === INFO && name === 'b.jpg'
          ? Buffer.concat([answer.subarray(0, 52), text(called), Buffer.alloc(3)])
          : undefined;
      const { files, unreadable } = await listComplete(phone, 'DCIM');
      expect(pathsOf(files)).toEqual(
        ['DCIM/a.jpg', 'DCIM/c.jpg'].filter((path) => path !== `DCIM/${called}`),
      );
      expect(pathsOf(unreadable)).toEqual([expect.stringMatching(/^DCIM\/[^/\0]+$/)]);
      expect(await phone.hash(pathsOf(unreadable))).toEqual(new Map());
    },
  );

  test('a folder that holds itself is listed once', async () => {
    const { phone, responder } = await connect({}, THREE);
    responder.onRequest = ({ code, parameters: [, , parent] }) =>
      code === HANDLES && parent !== 0xffffffff ? array(4, [parent]) : undefined;
    expect(pathsOf((await phone.listAll()).unlisted)).toEqual(['DCIM/DCIM']);
  });
});

describe('reading', () => {
  test.each([{}, { splitsHeader: true }, { omitsEmptyPacket: true }])(
    'files that end at a packet’s edge arrive whole with %o',
    async (quirks) => {
      const sizes = [12, 499, 500, 501, 512, 1012, 2 ** 20 - 12, 2 ** 20, 2 ** 20 + 500];
      const files = Object.fromEntries(sizes.map((size) => [`DCIM/${size}.jpg`, randomBytes(size)]));
      const { phone } = await connect(quirks, files);
      const expected = Object.entries(files).map(([path, bytes]) => [path, sha256(bytes)] as const);
      expect(await phone.hash(Object.keys(files))).toEqual(new Map(expected));
    },
  );

  test.each([{}, { wrapsSizes: true }])(
    'a file over 4 GB is listed and read in full with %o',
    async (quirks) => {
      const size = 2 ** 32 + 1000;
      const { phone, dir, responder } = await connect(quirks, { 'DCIM/a.mp4': '' });
      truncateSync(join(dir, 'DCIM/a.mp4'), size);
      const block = Buffer.alloc(2 ** 20);
      // The same block again and again, less the header's share of the first transfer, so that nothing is copied.
      const blocks = [block.subarray(12), ...Array(4095).fill(block), Buffer.alloc(1012, 7)];
      responder.onRequest = ({ code }) => (code === GET_OBJECT ? { length: size, blocks } : undefined);
      const file = await listed(phone, 'DCIM/a.mp4');
      let [received, last] = [0, 0];
      for await (const chunk of phone.read(file)) [received, last] = [received + chunk.length, chunk.at(-1)];
      expect([file.size, received, last]).toEqual([size, size, 7]);
    },
  );

  test('on a camera that cannot tell such a size, the file is unreadable', async () => {
    const { phone, dir } = await connect({ kind: 'camera' }, { 'DCIM/a.mp4': '' });
    truncateSync(join(dir, 'DCIM/a.mp4'), 2 ** 32);
    expect(await phone.list('DCIM')).toMatchObject({
      files: [],
      unreadable: [{ reason: expect.stringContaining('4 GB') }],
    });
  });

  test('a peek asks for no more than it wants, unless the device refuses that', async () => {
    const { phone, responder, count } = await connect({}, THREE);
    const peek = async () => String((await phone.peek(['DCIM/b.jpg'], 5)).get('DCIM/b.jpg'));
    expect([await peek(), count(GET_PARTIAL_OBJECT), count(GET_OBJECT)]).toEqual(['bbbbb', 1, 0]);
    responder.onRequest = ({ code }) => (code === GET_PARTIAL_OBJECT ? 0x2002 : undefined);
    expect([await peek(), count(GET_OBJECT)]).toEqual(['bbbbb', 1]);
  });

  test('a file that is no longer wanted is read to its end, and one whose reader pauses gives way', async () => {
    const { phone, responder, cable } = await connect(
      { longestPause: 1 },
      { ...THREE, 'DCIM/v.mp4': Buffer.alloc(16 << 20) },
    );
    const file = await listed(phone, 'DCIM/v.mp4');
    let finished = 0;
    responder.onWire = function* ({ code }, blocks) {
      yield* blocks;
      if (code === GET_OBJECT) finished++;
    };
    const { claims } = cable;
    for await (const _ of phone.read(file)) break;
    await failsWith(
      readAround(phone, file, () => listComplete(phone, 'DCIM')),
      'transient',
    );
    expect([finished, cable.claims]).toEqual([2, claims]);
  });

  const BAD_TRANSFERS = {
    'is refused': ({ transaction }) => [header(0, 3, 0x200f, transaction), END],
    'is shorter than listed': ({ code, transaction }) => [
      header(5, 2, code, transaction),
      Buffer.alloc(5),
      END,
      header(0, 3, 0x2001, transaction),
      END,
    ],
    'ends before its own length': (_, [head, , ...rest]) => [head, Buffer.alloc(5), ...rest],
    'is longer than its own length': (_, [head, body, ...rest]) => [head, body, body, ...rest],
    'is longer than listed': ({ code, transaction }, [, body, ...rest]) => [
      header(4000, 2, code, transaction),
      body,
      body,
      ...rest,
    ],
    'fails after its last byte': ({ transaction }, [head, body]) => [
      head,
      body,
      END,
      header(0, 3, 0x2007, transaction),
      END,
    ],
    'belongs to another request': ({ code }, [, ...rest]) => [header(2000, 2, code, 99_999), ...rest],
    'is noise': () => [Buffer.alloc(3000, 1), END, Buffer.alloc(3), END],
    stalls: () => ({
      [Symbol.iterator]() {
        const next = vi.fn(() => ({ done: true }));
        return {
          next: next.mockImplementationOnce(() => {
            throw new UsbError('stall');
          }),
        };
      },
    }),
  };

  test.each(Object.entries(BAD_TRANSFERS))('a transfer that %s costs that one file', async (_, spoil) => {
    const { phone, responder } = await connect({}, THREE);
    const { files } = await listComplete(phone, 'DCIM');
    responder.onWire = (request, blocks) =>
      request.code === GET_OBJECT && request.name === 'b.jpg' ? spoil(request, [...blocks]) : blocks;
    const outcomes = files.map((file) => readAll(phone, file).then(String, ({ code }) => code));
    expect(await Promise.all(outcomes)).toEqual(['a', 'file-unavailable', 'c']);
  });

  test('a device that falls silent fails all that waits for it at once', async () => {
    const { phone, responder, requests } = await connect({}, THREE);
    const { files } = await listComplete(phone, 'DCIM');
    responder.onWire = () => [];
    requests.length = 0;
    await Promise.all(files.map((file) => failsWith(readAll(phone, file), 'phone-unavailable')));
    expect(requests).toHaveLength(1);
  });
});

describe('sessions', () => {
  test('a device is let go when idle, and its files are found again under other handles', async () => {
    const { phone, cable, dir } = await connect({}, { 'DCIM/A/a.jpg': 'in A', 'DCIM/B/a.jpg': 'in B' });
    expect(cable.claimed).toBe(false);
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => void vi.useRealTimers());
    const file = await listed(phone, 'DCIM/A/a.jpg');
    expect(cable.claimed).toBe(true);
    await vi.advanceTimersByTimeAsync(3000);
    expect(cable.claimed).toBe(false);

    // The handle that the file had now stands for its namesake, of the same size and time.
    await listComplete(phone, 'DCIM/B');
    expect(String(await readAll(phone, file))).toBe('in A');
    mkdirSync(join(dir, 'Pictures'));
    renameSync(join(dir, 'DCIM/A'), join(dir, 'Pictures/A'));
    await failsWith(readAll(phone, file), 'stale');
  });

  test('a Canon camera’s session is never closed', async () => {
    const { phone, count } = await connect({ kind: 'camera', maker: 'Canon Inc.' }, THREE);
    expect((await listComplete(phone, 'DCIM')).files).toHaveLength(3);
    await phone.close();
    expect(count(0x1003)).toBe(0);
  });

  test.each([
    ['a session open', []],
    ['a file half read', [[HANDLES, 0x10001, 0, 0xffffffff]]],
  ])('a program that left %s does no harm', async (_, unanswered) => {
    const { phone, responder } = await connect({}, THREE);
    const send = ([code, ...parameters]: number[]) =>
      responder.write(
        Buffer.concat([
          header(4 * parameters.length, 1, code, 7),
          ...parameters.map((value) => integer(4, value)),
        ]),
      );
    await send([0x1002, 5]);
    await responder.read(512);
    for (const command of unanswered) await send(command);
    expect((await listComplete(phone, 'DCIM')).files).toHaveLength(3);
  });
});
