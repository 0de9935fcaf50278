import { hash } from 'node:crypto';
import pLimit from 'p-limit';
import { batches } from '../../../common/batches.ts';
import { photoRecord } from '../../../server/protocol/schemas.ts';
import { parseRequest } from '../../../server/protocol/wire.ts';
import { hasCode } from '../../../shared/errors.ts';
import type { Supplier } from '../../../store/backup/source.ts';
import type { Outcome, PhotoTarget, Survey } from '../../../store/backup/target.ts';
import { BLOCK_SIZE, hashBlocks } from '../../../store/core/objects.ts';
import type { PhotoRecord, VersionRecord } from '../../../store/core/records.ts';
import { versionOf } from '../../../store/core/workspace.ts';
import type { Client } from '../remote/client.ts';

/** Each holds a block in memory. */
const PHOTOS_AT_ONCE = 4;
/** Well within what the server takes in one request. */
const SURVEY_BYTES = 128 * 1024;
const ALBUM_CHANGES_AT_ONCE = 20;

/** Copies photos into the workspace that the client's token opens. */
export function serverTarget(client: Client): PhotoTarget {
  const sending = pLimit(PHOTOS_AT_ONCE);
  return {
    async survey(photos, thorough) {
      const surveys = new Map<PhotoRecord, Survey | undefined>();
      // One record that the server would refuse must not fail the others. It fails when it is sent by itself.
      for (const batch of inRequests(photos.filter((photo) => photoRecord.safeParse(photo).success))) {
        const answer = await client.call('surveyCopy', { photos: batch, thorough });
        for (const [index, photo] of batch.entries()) surveys.set(photo, answer.surveys[index]);
      }
      return photos.map((photo) => surveys.get(photo) ?? allLacking(photo));
    },
    receive: (photo, { lacking }, supplier) =>
      sending(() => client.retrying(() => send(client, photo, lacking, supplier))),
    async receiveAlbumChanges(all) {
      for (const changes of batches(all, ALBUM_CHANGES_AT_ONCE))
        await client.call('copyAlbumChanges', { changes });
    },
  };
}

function* inRequests(photos: PhotoRecord[]): Iterable<PhotoRecord[]> {
  let batch: PhotoRecord[] = [];
  let bytes = 0;
  for (const photo of photos) {
    const size = Buffer.byteLength(JSON.stringify(photo));
    if (size > SURVEY_BYTES) continue;
    if (bytes + size > SURVEY_BYTES) {
      yield batch;
      [batch, bytes] = [[], 0];
    }
    batch.push(photo);
    bytes += size;
  }
  if (batch.length > 0) yield batch;
}

function allLacking({ versions }: PhotoRecord): Survey {
  const lacking = versions.filter(({ state }) => state !== 'purged').map(({ id }) => id);
  return { held: [], lacking, isCurrent: false };
}

async function send(
  client: Client,
  photo: PhotoRecord,
  lacking: string[],
  supplier: Supplier,
): Promise<Outcome[] | null> {
  parseRequest(photoRecord, photo);
  const sent: { versionId: string; blocks: string[] }[] = [];
  const reasons = new Map<string, string>();
  for (const versionId of lacking) {
    try {
      sent.push({ versionId, blocks: await sendBlocks(client, versionOf(photo, versionId), supplier) });
    } catch (error) {
      if (!hasCode(error, 'damaged', 'file-unavailable')) throw error;
      reasons.set(versionId, error.message);
    }
  }
  const { recorded, held } = await client.callOnce('copyPhoto', { photo, sent });
  if (!recorded) return null;
  return lacking.map((versionId): Outcome => {
    const stored = held.find((each) => each.versionId === versionId);
    if (stored && !reasons.has(versionId)) return { kind: 'copied', ...stored };
    return { kind: 'lost', versionId, reason: reasons.get(versionId) ?? 'The server could not store it.' };
  });
}

/** Resolves with their hashes. Of a large file, only those go that the server lacks, so a second try resumes. */
async function sendBlocks(
  client: Client,
  { id, size }: VersionRecord,
  supplier: Supplier,
): Promise<string[]> {
  const { bytes, blocks } = hashBlocks(supplier.read(id), size);
  async function put(sha256: string, block: Uint8Array): Promise<void> {
    const isThere =
      size > BLOCK_SIZE && (await client.call('missingBlocks', { blocks: [sha256] })).missing.length === 0;
    if (!isThere) await client.retrying(() => client.callOnce('putBlock', { sha256 }, block));
  }
  let pieces: Uint8Array[] = [];
  let next = 0;
  for await (const piece of bytes) {
    pieces.push(piece);
    const sha256 = blocks[next];
    if (sha256 === undefined) continue;
    await put(sha256, Buffer.concat(pieces));
    pieces = [];
    next++;
  }
  if (size === 0) await put(hash('sha256', ''), new Uint8Array());
  return blocks;
}
