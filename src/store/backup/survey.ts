import { isDeepStrictEqual } from 'node:util';
import pMap from 'p-map';
import { hasCode } from '../../shared/errors.ts';
import { takeReading, withReading } from '../core/clock.ts';
import { reread } from '../core/read.ts';
import type { Block, PhotoRecord, VersionRecord } from '../core/records.ts';
import type { StoredWorkspace } from '../storage.ts';
import { clashes, type Leader, mergeRecord } from './merge-record.ts';
import type { Survey } from './target.ts';

/** Enough to keep the disk busy while a block is hashed. */
const READS_AT_ONCE = 4;

interface Stored {
  held: VersionRecord;
  blocks: readonly Block[];
}

/** How these photos stand in a workspace that they are to be copied into. */
export async function survey(
  target: StoredWorkspace,
  photos: PhotoRecord[],
  { leader, thorough }: { leader: Leader; thorough: boolean },
): Promise<Survey[]> {
  const now = target.sources.now();
  const stored = new Map<string, Stored>();
  const clock = await target.metadata.read(async (records) => {
    for (const { id } of photos.flatMap(({ versions }) => versions)) {
      const held = (await records.photoOf(id))?.versions.find((each) => each.id === id);
      if (held) stored.set(id, { held, blocks: await records.blocks(id) });
    }
    return records.clock();
  });
  // Purges wait for time that the copy has seen pass.
  if (withReading(clock, now) !== clock) await target.metadata.write((each) => takeReading(each, now));
  const sound = await soundAmong(target, [...stored.values()], thorough);

  return target.metadata.read(async (records) => {
    const surveys: Survey[] = [];
    for (const photo of photos) {
      const found: Survey = { held: [], lacking: [], isCurrent: false };
      for (const version of photo.versions) {
        const held = stored.get(version.id)?.held;
        if (version.state === 'purged' || (held?.state === 'purged' && leader === 'target')) continue;
        if (held && clashes(version, held)) continue;
        if (!held || !sound.has(held.id)) found.lacking.push(version.id);
        else found.held.push({ versionId: held.id, sha256: held.sha256, size: held.size });
      }
      const merged =
        found.lacking.length === 0 && (await mergeRecord({ records, leader, now }, photo, found.held));
      surveys.push({ ...found, isCurrent: !!merged && isDeepStrictEqual(merged.photo, merged.before) });
    }
    return surveys;
  });
}

async function soundAmong(target: StoredWorkspace, all: Stored[], thorough: boolean): Promise<Set<string>> {
  const sizes = await target.content.sizesOf(all.flatMap(({ blocks }) => blocks[0]?.object ?? []));
  const present = all.filter(({ blocks: [first] }) => first && sizes.get(first.object) === first.objectSize);
  const sound = new Set(present.map(({ held }) => held.id));
  const rehash = async ({ held }: Stored): Promise<void> => {
    try {
      await reread(target, held.id);
    } catch (error) {
      if (!hasCode(error, 'damaged', 'stale')) throw error;
      sound.delete(held.id);
    }
  };
  const doubted = present.filter(({ held }) => thorough || held.damaged);
  await pMap(doubted, rehash, { concurrency: READS_AT_ONCE });
  return sound;
}
