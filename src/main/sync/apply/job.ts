import type { Batcher } from '../../../common/batcher.ts';
import type { KeyedQueue } from '../../../common/keyed-queue.ts';
import type { Content, Facts } from '../../../media/media.ts';
import type { PhoneFile } from '../../../shared/phone.ts';
import type { Copy } from '../../../shared/photo.ts';
import type { Action, ReplaceAction, UploadAction } from '../../db/action.ts';
import type { Index } from '../../db/index.ts';
import type { Job, Result } from '../../db/jobs.ts';
import type { PhoneContext } from '../context.ts';
import type { Zones } from '../dates/zones.ts';
import type { GoodBytes } from '../mend/good-bytes.ts';
import type { TestGate } from '../phone-tests.ts';
import type { FreeSpace } from './free-space.ts';
import type { WriteGroups } from './write-groups.ts';

/** A phone's file, staged in the library and not yet committed. */
export interface NewFile {
  file: PhoneFile;
  sha256: string;
  facts: Facts;
  content: Content;
}

export interface JobContext extends PhoneContext {
  /** What this run has uploaded, by SHA-256, so that identical files become one photo. */
  readonly uploaded: Map<string, Copy>;
  readonly byContent: KeyedQueue;
  readonly batcher: Batcher;
  readonly freeSpace: FreeSpace;
  readonly testGate: TestGate;
  readonly goodBytes: GoodBytes;
  readonly writeGroups: WriteGroups;
  /** Files that replaced a favourite in an earlier run, and that the gallery has yet to mark. */
  readonly owedStars: ReadonlySet<string>;
  /** The phone's, asked for once in a phase. Null if it gave no clear answer. */
  favourites(): Promise<ReadonlySet<string> | null>;
  /** Of the library's photos and this run's. Videos are uploaded last, so that it has them all. */
  zones(): Zones;
  /** Ends the job of a new file that turns out to be the preview of a freed photo. */
  holdIfPreview(pulled: NewFile): Promise<Done | undefined>;
  /** Counts bytes towards the run's progress, and breaks off when the run is cancelled. */
  meter(bytes: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array>;
  /** Rejects with `stale` unless a new plan, made once for this phase, has the same action. */
  recheck(action: Action): Promise<void>;
}

export type SendingJob = Job<UploadAction | ReplaceAction>;

export interface Done extends Result {
  /** Writes to the index, in the transaction that closes the job. */
  record?(): void;
}

export function finish(index: Index, job: Job, done: Done): Promise<void> {
  return index.together(() => {
    done.record?.();
    index.jobs.close(job, done);
  });
}
