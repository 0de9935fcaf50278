import { readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { reviewByKind } from '../../src/main/service/reviews/answers.ts';
import type { LinkOptions } from '../../src/main/sync/albums.ts';
import type { Content, Media } from '../../src/media/media.ts';
import type { PlanRequest } from '../../src/shared/plan.ts';
import { offloading, restoring, short } from '../engine/support/computer.ts';
import { picture } from '../engine/support/toy.ts';
import { createComputer } from '../engine/support/world.ts';
import { Clock, MTIME } from '../library/steps.ts';
import { CAMERA } from '../support/files.ts';
import { MemoryPhone } from '../support/memory-phone.ts';
import { scratch } from '../support/scratch.ts';
import { toyMedia } from '../support/toy-media.ts';
import { accountOn, type Server } from './accounts.ts';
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
export async function immichWorld(
  version: 2 | 3,
  photos: number,
  link: LinkOptions = {},
  permissions: string[] = [],
) {
  const clock = new Clock();
  const immich = await standIn(version, clock);
  immich.permissions.push(...permissions);
  return { immich, store: immich.store, ...(await worldOn(immich, clock, photos, link)) };
}

/** The same on a stand-in or a real server, which a test can reach only through `account`. */
export async function accountWorld(server: Server, photos: number, optional: readonly string[] = []) {
  const clock = new Clock();
  // A real server's jobs take real time.
  if (server === 'real') clock.sleep = (milliseconds?: number) => setTimeout(milliseconds);
  const account = await accountOn(server, optional, clock);
  return { account, ...(await worldOn(account, clock, photos, {})) };
}

async function worldOn(
  immich: { url: string; key: string },
  clock: Clock,
  photos: number,
  link: LinkOptions,
) {
  const phone = new MemoryPhone(clock);
  for (let number = 1; number <= photos; number++)
    phone.write(`${CAMERA}/${number}.jpg`, picture(number), MTIME);

  const beforePlan = () => {
    clock.time += 10_000;
  };

  async function newComputer(dir = scratch()) {
    const library = await connect(immich, { stateDir: dir, sources: clock });
    const computer = createComputer({
      phone,
      library,
      media: mediaOnFiles(),
      sources: clock,
      dir,
      beforePlan,
    });
    computer.settings.keepDays = 0;
    // Only a mirror can be linked to a folder that is not there yet.
    await computer.link(photos > 0 ? link : { mode: 'mirror' });

    return {
      engine: computer.engine,
      plan: (request?: PlanRequest) => computer.plan(request),
      link: (path: string, options?: LinkOptions) => computer.link(options, path),
      planned: (request?: PlanRequest) => computer.steps(request),
      /** Plans, lets `meanwhile` happen, and applies everything. Each job is under its file's name. */
      async apply(request?: PlanRequest, meanwhile?: () => void) {
        const shown = await computer.plan(request);
        meanwhile?.();
        const summary = await computer.start(shown).finished;
        const by = (pick) =>
          Object.fromEntries(computer.jobsOf(summary).map((job) => [short(job.path), pick(job)]));
        return { ...summary, jobs: by((job) => job), outcomes: by((job) => job.outcome) };
      },
      /** As an unattended `apply` does. */
      async applyUnanswered() {
        const shown = await computer.plan();
        return computer.apply(shown, reviewByKind(shown.actions, {}).review);
      },
      /** The same home in a new process. */
      restart: () => newComputer(dir),
    };
  }

  return {
    clock,
    phone,
    newComputer,
    onPhone: (name: string) => Buffer.from(phone.file(`${CAMERA}/${name}`).bytes),
    ...(await newComputer()),
  };
}
