import { hash, randomBytes } from 'node:crypto';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import type { Expected, PhoneFile } from '../../../../shared/phone.ts';
import { nameOf, pathIn } from '../../../sync/paths.ts';
import { temporaryName, type WritablePhone } from '../../../sync/phone.ts';
import type { Link } from '../link.ts';
import { quote, type Shell } from '../shell.ts';
import { absolute, checkExit, requireVolume, writeFailure } from '../storage.ts';
import { Refusal, send } from '../sync.ts';
import type { Wire } from '../wire.ts';

/** Starts the name of the folder, and of each file in it but the temporary ones. */
const PREFIX = 'albumen-test-';
const ID_BYTES = 4;

/** An even number of seconds, which FAT can keep. */
export const TEST_TIME = 1_500_000_000;

/** Removes only names that a test makes, so a file that a person has put there keeps itself and the folder. */
const TIDY = `tidy() { rm -f "$1"/${PREFIX}* "$1"/.albumen-*.tmp; rmdir "$1"; }`;

export interface Parts {
  phone: WritablePhone;
  link: Link;
  shell: Shell;
  sdk: number;
}

export interface Sample extends Expected {
  bytes: Buffer;
}

export function check(isRight: unknown, otherwise: string): asserts isRight {
  if (!isRight) throw new Error(otherwise);
}

/** A new folder at the top of a volume, for one test's generated files. */
export class TestFolder {
  readonly parts: Parts;
  readonly path: string;
  readonly #top: string;
  #watcher: Wire | undefined;

  constructor(parts: Parts, top: string) {
    this.parts = parts;
    this.#top = top;
    this.path = pathIn(top, PREFIX + randomBytes(ID_BYTES).toString('hex'));
  }

  /**
   * First removes what an earlier test left. A shell then waits on the phone for its connection to end, and removes
   * the folder if it is still there: that covers a pulled cable, and Albumen being killed.
   */
  async create(): Promise<void> {
    const folder = quote(absolute(this.path));
    const watch = `trap '' HUP PIPE\n${TIDY}\nread -r line; [ -d ${folder} ] && sleep 1 && tidy ${folder}`;
    this.#watcher = await this.parts.link.open(`shell,v2,raw:${watch}`);
    await this.#run(`${requireVolume(this.#top)}
${TIDY}
for old in ${quote(absolute(this.#top))}/${PREFIX}${'[0-9a-f]'.repeat(2 * ID_BYTES)}; do
  [[ -d $old && ! -L $old ]] && tidy "$old" 2>/dev/null
done
mkdir ${folder}`);
  }

  async remove(): Promise<void> {
    const folder = quote(absolute(this.path));
    await this.#run(`${TIDY}\n[ ! -e ${folder} ] || tidy ${folder}\n[ ! -e ${folder} ]`);
  }

  /** Lets the waiting shell go. */
  release(): void {
    this.#watcher?.close();
  }

  /** Content for a name in the folder. Nothing is sent. */
  sample(name: string, bytes: Buffer = randomBytes(1000)): Sample {
    return { path: pathIn(this.path, PREFIX + name), bytes, sha256: hash('sha256', bytes) };
  }

  /** Sends it with adbd alone, and none of the phone's programs. */
  async push({ path, bytes }: Sample): Promise<void> {
    const wire = await this.parts.link.open('sync:');
    try {
      await send(wire, absolute(path), Readable.from([bytes]), TEST_TIME);
    } catch (error) {
      throw error instanceof Refusal ? writeFailure(path, error.message) : error;
    } finally {
      wire.close();
    }
  }

  /** As an offload or a restore does. */
  place({ path, sha256, bytes }: Sample, replaces?: Expected): Promise<void> {
    const temporaryPath = pathIn(this.path, temporaryName(randomBytes(ID_BYTES).toString('hex')));
    const content = Readable.from([bytes]);
    return this.parts.phone.place({
      path,
      sha256,
      temporaryPath,
      content,
      size: bytes.length,
      mtime: TEST_TIME,
      replaces,
    });
  }

  /** Runs a script in the folder. `files` are its `$1`, `$2` and so on. */
  run(script: string, ...files: Expected[]): Promise<void> {
    const names = files.map(({ path }) => quote(`./${nameOf(path)}`)).join(' ');
    return this.#run(`cd ${quote(absolute(this.path))} || exit\nset -- ${names}\n${script}`);
  }

  async files(): Promise<Map<string, PhoneFile>> {
    const listing = await this.parts.phone.list(this.path);
    if (!listing.complete) throw new Error(listing.reason);
    return new Map(listing.files.map((file) => [file.path, file]));
  }

  /** Rejects unless the folder holds these files, byte for byte, and no other. */
  async requireOnly(...samples: Sample[]): Promise<PhoneFile[]> {
    const files = await this.files();
    for (const { path, bytes } of samples) {
      const file = files.get(path);
      check(file, 'A file that should be there is missing.');
      check(
        bytes.equals(await buffer(this.parts.phone.read(file))),
        'A file does not hold the bytes that it should.',
      );
    }
    check(files.size === samples.length, 'A file that should be gone is still there.');
    return [...files.values()];
  }

  async #run(script: string): Promise<void> {
    checkExit(await this.parts.shell(script), this.path);
  }
}
