import { join } from 'node:path';
import type { Sources } from '../../../src/common/sources.ts';
import { type Index, openIndex } from '../../../src/main/db/index.ts';
import { albumsOf, type LinkOptions } from '../../../src/main/sync/albums.ts';
import { createEngine } from '../../../src/main/sync/create-engine.ts';
import type { Engine, Plan, Run } from '../../../src/main/sync/engine.ts';
import type { Library } from '../../../src/main/sync/library.ts';
import type { Phone } from '../../../src/main/sync/phone.ts';
import type { Media } from '../../../src/media/media.ts';
import type { PlanRequest, Review } from '../../../src/shared/plan.ts';
import { DEFAULT_SETTINGS } from '../../../src/shared/settings.ts';
import { CAMERA } from '../../support/files.ts';
import { MemoryCopyList } from '../../support/memory-copy-list.ts';
import { recordsInMemory } from '../../support/memory-test-records.ts';

export interface ComputerParts {
  phone: Phone;
  library: Library;
  media: Media;
  sources: Sources;
  /** Holds the index. */
  dir: string;
  /** Runs before each plan. */
  beforePlan?(): void;
}

/** A path in the camera album, unless it names its own folder. */
export const at = (name: string) => (name.includes('/') ? name : `${CAMERA}/${name}`);

export const short = (path: string) => path.replace(`${CAMERA}/`, '');

/** A computer with a phone plugged in, and the steps a person takes at it. */
export class Computer {
  phone: Phone;
  /** This computer's own handle, so that a test can put faults in it. */
  readonly library: Library;
  readonly settings = { ...DEFAULT_SETTINGS, previewEdge: 640 };
  readonly copyList = new MemoryCopyList();
  readonly phoneTests = recordsInMemory();
  index: Index;
  engine: Engine;
  readonly #parts: ComputerParts;

  constructor(parts: ComputerParts) {
    this.#parts = parts;
    this.phone = parts.phone;
    this.library = Object.create(parts.library);
    this.restart();
  }

  /** Forgets all that is not on disk, as a new process has. */
  restart() {
    const { dir, media, sources } = this.#parts;
    this.index?.sqlite.close();
    this.index = openIndex(join(dir, 'index.sqlite'));
    this.index.activity.markInterrupted();
    this.engine = createEngine({
      index: this.index,
      library: this.library,
      copyList: this.copyList,
      phoneTests: this.phoneTests,
      media,
      sources,
      settings: () => this.settings,
    });
  }

  get albums() {
    return albumsOf({
      index: this.index,
      sources: this.#parts.sources,
      settings: () => this.settings,
    });
  }

  link(options: LinkOptions = {}, path = CAMERA) {
    return this.albums.link(this.phone, path, options);
  }

  plan(request: PlanRequest = { goal: 'sync' }) {
    this.#parts.beforePlan?.();
    return this.engine.plan(this.phone, request);
  }

  /** The next plan, as `kind name` lines. */
  async steps(request?: PlanRequest) {
    return stepsOf(await this.plan(request));
  }

  /** Accepts everything in the plan, approvals included, unless the review says otherwise. */
  start(plan: Plan, review: Partial<Review> = {}) {
    return this.engine.apply(this.phone, plan, { accept: plan.actions.map(({ id }) => id), ...review });
  }

  apply(plan: Plan, review?: Partial<Review>) {
    return this.report(this.start(plan, review));
  }

  jobsOf({ id }: Pick<Run, 'id'>) {
    return this.index.activity.jobs(id, null, { offset: 0, limit: 1000 }).items;
  }

  /** A run's summary, with each job's outcome and reason by `kind name`. */
  async report(run: Run) {
    const summary = await run.finished;

    const by = (field) =>
      Object.fromEntries(this.jobsOf(run).map((job) => [`${job.kind} ${short(job.path)}`, job[field]]));
    return { ...summary, jobs: by('outcome'), reasons: by('reason') };
  }

  async sync(request?: PlanRequest) {
    return this.apply(await this.plan(request));
  }

  offload(...names: string[]) {
    return this.sync(offloading(...names));
  }

  restore(...names: string[]) {
    return this.sync(restoring(...names));
  }

  /** Why the plan leaves each file alone, by name. */
  async left(request?: PlanRequest) {
    return Object.fromEntries(
      (await this.plan(request)).left.map(({ path, reason }) => [short(path), reason]),
    );
  }

  async warnings(request?: PlanRequest) {
    return (await this.plan(request)).warnings.map(({ kind }) => kind);
  }

  /** Each file's role, by name. */
  async states() {
    return Object.fromEntries((await this.plan()).entries.map(({ name, state }) => [name, state]));
  }

  async photo(name: string) {
    return (await this.engine.photos()).find((photo) => photo.name === name);
  }

  /** Everything the library records, live or not. */
  async records() {
    return (await this.#parts.library.changes(null)).photos.toSorted((a, b) => a.id.localeCompare(b.id));
  }
}

export const offloading = (...names: string[]): PlanRequest => ({ goal: 'offload', paths: names.map(at) });

export const restoring = (...names: string[]): PlanRequest => ({ goal: 'restore', paths: names.map(at) });

export const stepsOf = (plan: Plan) => plan.actions.map(({ kind, path }) => `${kind} ${short(path)}`).sort();
