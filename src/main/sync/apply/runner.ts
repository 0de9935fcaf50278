import { Semaphore } from 'async-mutex';
import pMap from 'p-map';
import { Batcher } from '../../../common/batcher.ts';
import { KeyedQueue } from '../../../common/keyed-queue.ts';
import { sharedUnlessRejected } from '../../../common/promise-cache.ts';
import { AlbumenError, explain, hasCode } from '../../../shared/errors.ts';
import { mediaKindOf } from '../../../shared/media-kind.ts';
import type { Copy } from '../../../shared/photo.ts';
import type { Progress, RunState, Summary } from '../../../shared/run.ts';
import type { Action } from '../../db/action.ts';
import type { Job } from '../../db/jobs.ts';
import type { RunRecord } from '../../db/schema.ts';
import { isSameAction, PHASES } from '../action.ts';
import type { PhoneContext } from '../context.ts';
import { Zones } from '../dates/zones.ts';
import type { Run } from '../engine.ts';
import { endsRun, reasonFor, stale, withRetries } from '../failures.ts';
import { GoodBytes } from '../mend/good-bytes.ts';
import { once } from '../once.ts';
import { GROUP_SIZE, type Phone } from '../phone.ts';
import { TestGate } from '../phone-tests.ts';
import { alreadyWritten } from './already-written.ts';
import { Announcer } from './announcer.ts';
import { FreeSpace } from './free-space.ts';
import { type Done, finish, type JobContext } from './job.ts';
import { starsOwed } from './journal.ts';
import { Meter } from './meter.ts';
import { perform } from './perform.ts';
import { recover } from './recover.ts';
import { missedTarget, RoomGate } from './room-gate.ts';
import { strayPreviewGuard } from './stray-previews.ts';
import { WriteGroups } from './write-groups.ts';

export interface Work {
  record: RunRecord;
  jobs: Job[];
  /** Ids of actions that will not run, so that nothing that depends on them does. */
  unmet: Set<string>;
  /** Its jobs may have been begun before. */
  resumed: boolean;
  /** Awaited before the first job. */
  prepare(): Promise<void>;
  replan(phone: Phone): Promise<readonly Action[]>;
}

/** By a phase's first kind. Records and uploads share flushes and transactions. One group of writes is made ready while another is placed. */
const CONCURRENCY: Partial<Record<Action['kind'], number>> = {
  markPreview: 128,
  upload: 256,
  offload: 2 * GROUP_SIZE,
  restore: 2 * GROUP_SIZE,
};
/** A large upload takes several slots, which bounds what is spooled and what a pause waits for. */
const BYTES_PER_SLOT = 600_000;
const MAX_SLOTS = 16;
/** Likewise for a swap, so that four long videos are handled at a time. */
const BYTES_PER_SWAP_SLOT = 16_000_000;
const MAX_SWAP_SLOTS = 4;

function turnOf({ action }: Job): 'raws' | 'first' | 'videos' | 'sidecars' | 'spareRaws' {
  // A raw file's twin is hashed as it goes, so that must not be in the middle of its own swap.
  if (action.kind === 'offload' && action.twin)
    return action.because.code === 'frees-if-needed' ? 'spareRaws' : 'raws';
  if (action.kind !== 'upload') return 'first';
  if (action.sidecarOf) return 'sidecars';
  return mediaKindOf(action.path) === 'video' ? 'videos' : 'first';
}

/** Works through one run's jobs, phase by phase. */
export class Runner implements Run {
  readonly id: string;
  readonly finished: Promise<Summary>;
  readonly #meter: Meter;
  #context: PhoneContext;
  #work: Work;
  /** Once set, no job starts until the run has moved to this connection. */
  #nextConnection: Phone | undefined;
  #state: RunState = 'running';
  #ending: { state: 'cancelled' | 'stopped'; problem: string | null } | undefined;
  #paused: PromiseWithResolvers<void> | undefined;

  constructor(context: PhoneContext, work: Work) {
    this.id = work.record.id;
    this.#context = context;
    this.#work = work;
    this.#meter = new Meter(
      work.jobs.map((job) => job.action),
      () => context.sources.now(),
    );
    this.finished = this.#run();
  }

  progress(): Progress {
    const state = this.#paused && this.#state === 'running' ? 'paused' : this.#state;
    return { runId: this.id, state, ...this.#meter.read() };
  }

  pause(): void {
    if (!this.#ending) this.#paused ??= Promise.withResolvers();
  }

  resume(phone?: Phone): void {
    if (this.#paused && phone && phone !== this.#context.phone) this.#nextConnection = phone;
    this.#paused?.resolve();
    this.#paused = undefined;
  }

  cancel(): void {
    this.#ending ??= { state: 'cancelled', problem: null };
    this.resume();
  }

  async #run(): Promise<Summary> {
    const { index, phone, sources } = this.#context;
    let missed = await this.#runPhases(this.#work.prepare);
    while (await this.#reconnects()) missed = await this.#runPhases(() => this.#recover());
    // This only speeds up the next plan, which reports any failure.
    if (!this.#ending) await this.#context.follower.refresh().catch(() => {});
    const { state, problem } = this.#ending ?? ({ state: 'finished', problem: missed } as const);
    index.transaction(() => {
      if (state === 'cancelled') index.jobs.skipOpen(phone.info.id, { code: 'cancelled' });
      index.activity.put({ ...this.#work.record, state, problem, endedAt: sources.now() });
    });
    this.#state = state;
    return index.activity.run(this.id);
  }

  get #isHalted(): boolean {
    return this.#ending !== undefined || this.#nextConnection !== undefined;
  }

  /** Resolves with what is still lacking of a target of free space. */
  async #runPhases(prepare: () => Promise<void>): Promise<string | null> {
    try {
      await prepare();
      for (const kinds of PHASES) await this.#runPhase(kinds);
      if (!this.#isHalted) return await missedTarget(this.#context.phone, this.#work.record.request);
    } catch (error) {
      this.#stop(error);
    }
    return null;
  }

  async #reconnects(): Promise<boolean> {
    while (this.#nextConnection && this.#paused) await this.#paused.promise;
    if (!this.#nextConnection || this.#ending) return false;
    this.#context = { ...this.#context, phone: this.#nextConnection };
    this.#nextConnection = undefined;
    return true;
  }

  async #recover(): Promise<void> {
    await recover(this.#context);
    this.#work = { ...this.#work, resumed: true, jobs: this.#context.index.jobs.open(this.id) };
  }

  async #runPhase(kinds: (typeof PHASES)[number]): Promise<void> {
    const jobs = this.#work.jobs.filter((job) => kinds.some((kind) => kind === job.action.kind));
    if (jobs.length === 0 || this.#isHalted) return;
    await this.#context.follower.refresh();
    const { index, phone } = this.#context;
    // A retry plans again, and does not reuse the failure.
    const replanned = sharedUnlessRejected(async () =>
      Map.groupBy(await this.#work.replan(phone), ({ id }) => id),
    );
    const uploaded = new Map<string, Copy>();
    const shared = {
      ...this.#context,
      writeGroups: new WriteGroups(),
      owedStars: new Set(starsOwed(index, index.journal.of(phone.info.id))),
      favourites: sharedUnlessRejected(() => phone.favourites()),
      uploaded,
      zones: once(
        () =>
          new Zones([
            ...this.#context.follower.catalogue.photos(),
            ...uploaded.values().map(({ photo }) => photo),
          ]),
      ),
      byContent: new KeyedQueue(),
      batcher: new Batcher(),
      freeSpace: new FreeSpace(this.#context.phone),
      testGate: new TestGate(this.#context),
      goodBytes: new GoodBytes(this.#context, [this.#context.phone]),
      holdIfPreview: strayPreviewGuard(this.#context),
      recheck: async (action: Action): Promise<void> => {
        const planned = (await replanned()).get(action.id);
        if (!planned?.some((each) => isSameAction(action, each))) throw stale('plan-changed');
      },
    };
    const gate = new RoomGate(phone);
    const announcer = new Announcer(this.#context, (error) => this.#stop(error));
    const runJob = async (job: Job): Promise<void> => {
      while (this.#paused) await this.#paused.promise;
      if (this.#isHalted) return;
      try {
        // A job that waits at the gate must not count as one that could join a group of writes.
        await gate.pass(job.action, async (instead) => {
          while (this.#paused) await this.#paused.promise;
          if (this.#isHalted) return;
          await shared.writeGroups.run(() =>
            this.#runJob({ ...shared, meter: (bytes) => this.#metered(job.action, bytes) }, job, instead),
          );
          if (job.outcome !== null) announcer.jobDone();
        });
      } catch (error) {
        this.#stop(error);
      } finally {
        this.#meter.end(job.action, job.outcome !== null);
      }
    };
    const concurrency = CONCURRENCY[kinds[0]] ?? 8;
    const slots = new Semaphore(concurrency);
    const {
      raws = [],
      first = [],
      videos = [],
      sidecars = [],
      spareRaws = [],
    } = Object.groupBy(jobs, turnOf);
    for (const group of [raws, first, videos, sidecars, spareRaws]) {
      // A sidecar's photo may have only just been stored.
      if (group === sidecars && group.length > 0 && !this.#isHalted) await this.#context.follower.refresh();
      await pMap(
        group,
        (job) => slots.runExclusive(() => runJob(job), this.#slotsFor(kinds[0], job.action)),
        {
          concurrency,
        },
      );
    }
    await announcer.finish();
  }

  #slotsFor(phase: Action['kind'], { kind, size }: Action): number {
    if (phase === 'offload' || phase === 'restore')
      return Math.min(1 + Math.floor(size / BYTES_PER_SWAP_SLOT), MAX_SWAP_SLOTS);
    if (phase !== 'upload' && phase !== 'markPreview') return 1;
    // A library that takes files whole works on each by itself, but for the checks that uploads share.
    if (!this.#context.library.capabilities.blocks && kind !== 'upload') return MAX_SLOTS;
    return phase === 'upload' ? Math.min(1 + Math.floor(size / BYTES_PER_SLOT), MAX_SLOTS) : 1;
  }

  async #runJob(context: JobContext, job: Job, instead?: Done): Promise<void> {
    const { action } = job;
    this.#meter.advance(action, 0);
    const done = instead ?? (await this.#attempt(context, job));
    if (!done) return;
    await finish(context.index, job, done);
    if (done.outcome === 'skipped' || done.outcome === 'failed') this.#work.unmet.add(action.id);
  }

  /** Undefined for a job that stays open. */
  async #attempt(context: JobContext, job: Job): Promise<Done | undefined> {
    const { dependsOn } = job.action;
    if (dependsOn && this.#work.unmet.has(dependsOn)) {
      return { outcome: 'skipped', reason: { code: 'upload-not-done' } };
    }
    try {
      return await withRetries(
        context.sources,
        async () =>
          (this.#work.resumed && (await alreadyWritten(context, job.action))) || perform(context, job),
      );
    } catch (error) {
      if (endsRun(error)) throw error;
      if (this.#ending) return undefined;
      return {
        outcome: hasCode(error, 'stale', 'name-taken') ? 'skipped' : 'failed',
        reason: reasonFor(error),
      };
    }
  }

  async *#metered(action: Action, bytes: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
    for await (const chunk of bytes) {
      if (this.#ending) throw new AlbumenError('stale', 'The run has ended.', 'Nothing was changed.');
      this.#meter.advance(action, chunk.length);
      yield chunk;
    }
  }

  #stop(error: unknown): void {
    // A phone may be unplugged during a pause. The jobs that were under way stay open.
    if (hasCode(error, 'phone-unavailable') && (this.#paused || this.#nextConnection)) {
      this.#nextConnection ??= this.#context.phone;
      return;
    }
    this.#ending ??= { state: 'stopped', problem: explain(error) };
    this.resume();
  }
}
