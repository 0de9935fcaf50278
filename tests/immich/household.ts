import { readFileSync } from 'node:fs';
import { expect, onTestFinished } from 'vitest';
import { openIndex } from '../../src/main/db/index.ts';
import { albumsOf, type LinkOptions } from '../../src/main/sync/albums.ts';
import { createEngine } from '../../src/main/sync/create-engine.ts';
import type { Content, Media } from '../../src/main/sync/media.ts';
import type { PlanRequest } from '../../src/shared/plan.ts';
import { DEFAULT_SETTINGS } from '../../src/shared/settings.ts';
import { offloading, restoring, short, stepsOf } from '../engine/support/desk.ts';
import { picture } from '../engine/support/toy.ts';
import { Clock, MTIME } from '../library/steps.ts';
import { CAMERA } from '../support/files.ts';
import { MemoryPhone } from '../support/memory-phone.ts';
import { scratch } from '../support/scratch.ts';
import { toyMedia } from '../support/toy-media.ts';
import { connect, standIn } from './connect.ts';

export const FREE = offloading(CAMERA);
export const RESTORE = restoring(CAMERA);

/** Toy photos, which reach the decoder as files. */
function mediaOnFiles(): Media {
  const toy = toyMedia();
  const load = (content: Content) => (typeof content === 'string' ? readFileSync(content) : content);
  const loaded = ({ content, name }: { content: Content; name: string }) => ({
    content: load(content),
    name,
  });
  return {
    ...toy,
    readMarking: (content) => toy.readMarking(load(content)),
    inspect: (content, name) => toy.inspect(load(content), name),
    preview: (content, stamp, edge) => toy.preview(load(content), stamp, edge),
    compare: (candidate, original) => toy.compare(loaded(candidate), loaded(original)),
  };
}

/** A stand-in Immich, a phone whose camera folder holds `1.jpg` and so on, and the real engine between them. */
export async function household(version: 2 | 3, photos: number, link: LinkOptions = {}) {
  const clock = new Clock();
  const immich = await standIn(version, clock);
  const phone = new MemoryPhone(clock);
  for (let number = 1; number <= photos; number++)
    phone.write(`${CAMERA}/${number}.jpg`, picture(number), MTIME);

  async function newComputer(index = openIndex(':memory:'), stateDir = scratch()) {
    onTestFinished(() => void index.sqlite.close());
    const settings = () => ({ ...DEFAULT_SETTINGS, keepDays: 0 });
    const library = await connect(immich, { stateDir, sources: clock });
    const rescue = async () => expect.unreachable('No file needs rescuing.');
    const engine = createEngine({ index, library, settings, media: mediaOnFiles(), sources: clock, rescue });
    const albums = albumsOf({ index, settings, sources: clock });
    await albums.link(phone, CAMERA, link);
    const plan = (request: PlanRequest = { goal: 'sync' }) => {
      clock.time += 10_000;
      return engine.plan(phone, request);
    };
    return {
      engine,
      plan,
      link: (path: string, options: LinkOptions = {}) => albums.link(phone, path, options),
      /** As `upload 1.jpg`. */
      planned: async (request?: PlanRequest) => stepsOf(await plan(request)),
      /** Plans, lets `meanwhile` happen, and applies everything. Each job is under its file's name. */
      async apply(request?: PlanRequest, meanwhile?: () => void) {
        const shown = await plan(request);
        meanwhile?.();
        const summary = await engine.apply(phone, shown, { accept: shown.actions.map(({ id }) => id) })
          .finished;
        const { items } = index.activity.jobs(summary.id, null, { offset: 0, limit: 1000 });
        const jobs = Object.fromEntries(items.map((job) => [short(job.path), job]));
        return {
          ...summary,
          jobs,
          outcomes: Object.fromEntries(items.map((job) => [short(job.path), job.outcome])),
        };
      },
      /** The same home in a new process. */
      restart: () => newComputer(index, stateDir),
    };
  }

  return {
    clock,
    immich,
    store: immich.store,
    phone,
    newComputer,
    onPhone: (name: string) => Buffer.from(phone.file(`${CAMERA}/${name}`).bytes),
    ...(await newComputer()),
  };
}
