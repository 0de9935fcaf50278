import { createHash } from 'node:crypto';
import { batches } from '../../../common/batches.ts';
import { AlbumenError, hasCode } from '../../../shared/errors.ts';
import { CONTENTS_AT_ONCE, listContents } from '../../../store/backup/contents.ts';
import { type CopiedPhotos, copyPhotos } from '../../../store/backup/copy-photos.ts';
import { copyNotes } from '../../../store/core/notes.ts';
import type { CopySource, SecondCopy, UpdateOptions } from '../../sync/second-copy.ts';
import { Lease } from './lease.ts';
import { sourceOf } from './library-source.ts';
import type { Replica } from './replica.ts';

const SHA256 = /^[0-9a-f]{64}$/;

/** What every kind of second copy does alike, on top of its replica. */
export async function secondCopyOn(
  { kind, location }: Pick<SecondCopy, 'kind' | 'location'>,
  expectedId: string | null,
  open: (expectedId: string | null) => Promise<Replica>,
): Promise<SecondCopy> {
  let known: Pick<Replica, 'id' | 'location' | 'device'> | undefined;
  const lease = new Lease(async () => {
    const id = known?.id ?? expectedId;
    const replica = await open(id).catch((error: unknown) => {
      // What would refuse a new copy, such as a lost token, makes a known one away.
      throw id !== null && hasCode(error, 'misuse', 'newer-format') ? away(location, error) : error;
    });
    known = replica;
    return replica;
  });

  const explained = (error: unknown): unknown =>
    hasCode(error, 'library-unavailable', 'library-full', 'transient') ? away(location, error) : error;

  /** A replica that has been open for a while may have gone, or gone and come back. */
  async function take(): ReturnType<Lease<Replica>['take']> {
    const taken = await lease.take();
    try {
      await taken.value.check();
      return taken;
    } catch {
      taken.release(true);
      return lease.take();
    }
  }

  async function use<T>(work: (replica: Replica) => Promise<T>): Promise<T> {
    const { value, release } = await take();
    return work(value).finally(() => release(false));
  }

  const first = await lease.take().catch((error: unknown) => Promise.reject(explained(error)));
  first.release(false);
  return {
    id: first.value.id,
    kind,
    location: first.value.location,
    get device() {
      return known?.device ?? null;
    },
    update: (library, options = {}) =>
      use((replica) => update(replica, library, options)).catch(async (error: unknown) => {
        // Both are stores, and fail in the same words. If it is the library that is away, this says so.
        if (explained(error) !== error) await (await sourceOf(library)).count();
        throw explained(error);
      }),
    holds: (sha256s) =>
      use((replica) => holds(replica, sha256s)).catch((error: unknown) => Promise.reject(explained(error))),
    async *read(sha256: string): AsyncIterable<Uint8Array> {
      let taken: Awaited<ReturnType<typeof take>> | undefined;
      try {
        taken = await take();
        yield* read(taken.value, sha256);
      } catch (error) {
        throw explained(error);
      } finally {
        taken?.release(false);
      }
    },
    close: () => lease.close(),
  };
}

function away(location: string, cause: AlbumenError): AlbumenError {
  const reworded = cause.message.replace(/\b([Tt]he) library (?=\/|[A-Z]:|\\\\)/, '$1 second copy at ');
  const message =
    reworded === cause.message ? `The second copy at ${location} cannot be used. ${reworded}` : reworded;
  return new AlbumenError('copy-unavailable', message, cause.advice, { cause });
}

async function update(replica: Replica, library: CopySource, options: UpdateOptions): Promise<CopiedPhotos> {
  const { photoIds, thorough, archives, signal, onProgress, onHashed } = options;
  const source = await sourceOf(library);
  const total = photoIds?.length ?? (await source.count());
  let done = 0;
  const copied = await copyPhotos(source, replica.target, {
    photoIds,
    thorough,
    archives,
    signal,
    onPhoto: () => onProgress?.(Math.min(++done, total), total),
    onHashed,
  });
  if (!photoIds) await copyNotes(library.notes, replica.notes);
  await replica.finish(library, copied, options);
  return copied;
}

async function holds(replica: Replica, sha256s: readonly string[] | undefined): Promise<Set<string>> {
  if (!sha256s) return listContents('sha256', (query) => replica.contents(query));
  const held = new Set<string>();
  const asked = [...new Set(sha256s)].filter((each) => SHA256.test(each));
  for (const some of batches(asked, CONTENTS_AT_ONCE)) {
    const { versions } = await replica.contents({ sha256s: some });
    for (const { sha256 } of versions) held.add(sha256);
  }
  return held;
}

/** Several versions may have the same content. Where one turns out damaged, the next carries on from there. */
async function* read(replica: Replica, sha256: string): AsyncIterable<Uint8Array> {
  const { versions } = SHA256.test(sha256) ? await replica.contents({ sha256s: [sha256] }) : { versions: [] };
  const whole = createHash('sha256');
  let given = 0;
  for (const { versionId } of versions) {
    let offset = 0;
    try {
      for await (const bytes of replica.read(versionId)) {
        const fresh = bytes.subarray(Math.max(given - offset, 0));
        offset += bytes.length;
        given += fresh.length;
        whole.update(fresh);
        if (fresh.length > 0) yield fresh;
      }
    } catch (error) {
      if (hasCode(error, 'damaged', 'stale')) continue;
      throw error;
    }
    if (whole.digest('hex') === sha256) return;
    break;
  }
  throw new AlbumenError(
    'damaged',
    `The second copy at ${replica.location} lacks this file, or has it damaged.`,
    'Update the copy while the library has the file whole.',
  );
}
