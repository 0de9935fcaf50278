import { batched } from '../../../common/batched.ts';
import type { PhoneFile } from '../../../shared/phone.ts';
import { fileUnavailable, stale } from '../failures.ts';
import { isSameFile } from '../paths.ts';
import type { Link } from './link.ts';
import { absolute } from './storage.ts';
import { askFor, Refusal, receive, stat } from './sync.ts';
import { SyncPool } from './sync-pool.ts';
import type { Wire } from './wire.ts';

/** Up to this size, asking for a file costs about as much as sending it. */
const SMALL = 512 * 1024;
const SMALL_TOGETHER = 16;

/** Reads a phone's files: large ones as streams, and small ones whole, many to a request. */
export class Reader {
  readonly #pool: SyncPool;
  readonly #readSmall = batched(async (files: readonly PhoneFile[]) => this.#readTogether(files), {
    maxBatchSize: SMALL_TOGETHER,
    batchScheduleFn: setImmediate,
  });

  constructor(link: Link) {
    this.#pool = new SyncPool(link);
  }

  read(file: PhoneFile): AsyncIterable<Uint8Array> {
    return file.size <= SMALL ? this.#whole(file) : this.#stream(file);
  }

  async *#whole(file: PhoneFile): AsyncIterable<Buffer> {
    yield* (await this.#readSmall(file)) ?? this.#stream(file);
  }

  /** A failure ends the exchange. That file and those after it are left to `#stream`, which finds the cause. */
  #readTogether(files: readonly PhoneFile[]): Promise<Buffer[] | undefined>[] {
    const reads = files.map((file) => ({ file, ...Promise.withResolvers<Buffer[] | undefined>() }));
    const exchange = async (wire: Wire): Promise<void> => {
      askFor(
        wire,
        files.map(({ path }) => absolute(path)),
      );
      for (const { file, resolve } of reads) resolve(await Array.fromAsync(receiveUnchanged(wire, file)));
    };
    this.#pool.use(exchange).catch(() => {
      for (const { resolve } of reads) resolve(undefined);
    });
    return reads.map(({ promise }) => promise);
  }

  async *#stream(file: PhoneFile): AsyncIterable<Buffer> {
    const source = absolute(file.path);
    try {
      using lease = await this.#pool.lease();
      askFor(lease.wire, [source]);
      yield* receiveUnchanged(lease.wire, file);
      lease.finish();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const now = await this.#pool.use((wire) => stat(wire, source));
      throw isSameFile(file, now) ? fileUnavailable(file.path, error.message) : stale(file.path);
    }
  }
}

async function* receiveUnchanged(wire: Wire, file: PhoneFile): AsyncIterable<Buffer> {
  const chunks = receive(wire);
  let received = 0;
  let next = await chunks.next();
  for (; !next.done; next = await chunks.next()) {
    received += next.value.length;
    if (received > file.size) throw stale(file.path);
    yield next.value;
  }
  if (!isSameFile(file, next.value)) throw stale(file.path);
  if (received < file.size) throw fileUnavailable(file.path, 'it ends early');
}
