import { hash, randomBytes } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import prettyBytes from 'pretty-bytes';
import { type ErrorCode, hasCode } from '../../../../shared/errors.ts';
import type { PhoneFile } from '../../../../shared/phone.ts';
import type { TestStep } from '../../../../shared/phone-test.ts';
import { ANDROID_11 } from '../storage.ts';
import { flushScript } from '../swap-scripts.ts';
import { check, TEST_TIME, type TestFolder } from './folder.ts';

export const PICTURE = 'picture.jpg';
const SPEED_BYTES = 4_000_000;

/** One grey pixel. */
const JPEG = Buffer.concat([
  Buffer.from('ffd8ffdb004300', 'hex'),
  Buffer.alloc(64, 1),
  Buffer.from('ffc0000b080001000101011100', 'hex'),
  ...['00', '10'].map((table) => Buffer.from(`ffc40014${table}01${'00'.repeat(16)}`, 'hex')),
  Buffer.from('ffda0008010100003f003fffd9', 'hex'),
]);

/** A step rejects with what is wrong, and may resolve with what it measured. A string says why it does not apply. */
type Steps = Record<Exclude<TestStep, 'clean'>, (() => Promise<unknown>) | string>;

function hasTestTime({ mtime }: PhoneFile): boolean {
  return Math.abs(mtime - TEST_TIME) <= 1;
}

async function requireRefusal(work: Promise<void>, code: ErrorCode, otherwise: string): Promise<void> {
  try {
    await work;
  } catch (error) {
    if (hasCode(error, code)) return;
    throw error;
  }
  throw new Error(otherwise);
}

/** In running order: each starts with the files that the one before left. None takes a program's word for what it did. */
export function stepsIn(folder: TestFolder): Steps {
  const { phone, sdk } = folder.parts;
  const kept = folder.sample('kept');
  const first = folder.sample('first');
  const moved = folder.sample('swapped', first.bytes);
  const swapped = folder.sample('swapped');
  const renamed = folder.sample('renamed');
  const picture = folder.sample(PICTURE, JPEG);

  return {
    async write() {
      await folder.create();
      for (const sample of [kept, first]) await folder.push(sample);
      const files = await folder.files();
      for (const { path, bytes } of [kept, first])
        check(files.get(path)?.size === bytes.length, 'A file that was sent is not listed with its size.');
    },
    async read() {
      await folder.requireOnly(kept, first);
      const start = (await phone.peek([kept.path], 100)).get(kept.path);
      check(start && kept.bytes.subarray(0, 100).equals(start), 'The start of a file is read wrongly.');
    },
    async hash() {
      const hashes = await phone.hash([kept.path, first.path]);
      for (const { path, sha256 } of [kept, first])
        check(hashes.get(path) === sha256, `sha256sum gives ${hashes.has(path) ? 'a wrong' : 'no'} hash.`);
    },
    async times() {
      const isSet = async (): Promise<boolean> => [...(await folder.files()).values()].every(hasTestTime);
      if (await isSet()) return;
      const date = new Date(TEST_TIME * 1000).toISOString().replace('.000', '');
      await folder.run(`touch -c -m -d ${date} "$@"`, kept, first);
      check(await isSet(), 'The storage does not keep the time that a file is given.');
    },
    flush: () => folder.run(`${flushScript(folder.path)} || exit\nflush "$1"`, kept),
    async rename() {
      // Versions of mv differ in whether declining to overwrite is a failure.
      await folder.run(
        'mv -n "$1" "$2" 2>/dev/null; [ -e "$1" ] || { echo "mv -n overwrote a file" >&2; exit 1; }',
        first,
        kept,
      );
      await folder.run('mv -n "$1" "$2"', first, moved);
      await folder.requireOnly(kept, moved);
    },
    async replace() {
      await folder.place(swapped, moved);
      check((await folder.requireOnly(kept, swapped)).every(hasTestTime), 'The new file lost its time.');
    },
    async 'replace-renaming'() {
      await folder.place(renamed, swapped);
      check((await folder.requireOnly(kept, renamed)).every(hasTestTime), 'The new file lost its time.');
    },
    async refuse() {
      const changed = { path: kept.path, sha256: first.sha256 };
      await requireRefusal(
        folder.place(folder.sample('kept'), changed),
        'stale',
        'A changed file was replaced.',
      );
      await requireRefusal(
        folder.place(folder.sample('KEPT')),
        'name-taken',
        'A name that was taken was used.',
      );
      await folder.requireOnly(kept, renamed);
    },
    async remove() {
      check(await phone.remove(renamed, kept), 'A file that had not changed was not removed.');
      await folder.requireOnly(kept);
    },
    async walk() {
      const { files } = await phone.listAll({ allFiles: true });
      check(
        files.some(({ path, size }) => path === kept.path && size === kept.bytes.length),
        'The list lacks a file that is there.',
      );
    },
    async names() {
      const awkward = folder.sample(`it's $(é) 🙂 [1]`);
      await folder.place(awkward);
      await folder.requireOnly(kept, awkward);
      check((await phone.hash([awkward.path])).get(awkward.path) === awkward.sha256, 'It cannot be hashed.');
    },
    async sha1() {
      const found = (await phone.hash([kept.path], 'sha1')).get(kept.path);
      check(found === hash('sha1', kept.bytes), `sha1sum gives ${found ? 'a wrong' : 'no'} hash.`);
    },
    async space() {
      const free = await phone.freeSpace(folder.path);
      check(Number.isFinite(free), 'The phone gives no figure.');
      return `${prettyBytes(free)} free.`;
    },
    async speed() {
      const large = folder.sample('large', randomBytes(SPEED_BYTES));
      const rates: string[] = [];
      async function timed<Result>(what: string, work: () => Promise<Result>): Promise<Result> {
        const start = performance.now();
        const result = await work();
        rates.push(`${what} ${prettyBytes((SPEED_BYTES * 1000) / (performance.now() - start))}/s`);
        return result;
      }
      await timed('Sent at', () => folder.push(large));
      const file = (await folder.files()).get(large.path);
      check(file, 'It is not listed.');
      check(
        large.bytes.equals(await timed('read at', () => buffer(phone.read(file)))),
        'It came back changed.',
      );
      const hashes = await timed('hashed at', () => phone.hash([large.path]));
      check(hashes.get(large.path) === large.sha256, 'Its hash is wrong.');
      return `${rates.join(', ')}.`;
    },
    async gallery() {
      await folder.place(picture);
      await phone.announce([picture.path]);
    },
    favourites:
      sdk < ANDROID_11
        ? 'Android reports favourites from version 11.'
        : async () => {
            await phone.announce([picture.path], [picture.path]);
            const favourites = await phone.favourites();
            check(favourites, 'The gallery does not say which photos are favourites.');
            check(favourites.has(picture.path), 'The gallery does not list the picture as a favourite.');
          },
  };
}
