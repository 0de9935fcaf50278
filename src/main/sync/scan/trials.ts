import { buffer } from 'node:stream/consumers';
import pMap from 'p-map';
import type { Stamp } from '../../../media/media.ts';
import { isRaw, isScreenshot } from '../../../shared/media-kind.ts';
import type { Action, OffloadAction } from '../../db/action.ts';
import type { PhoneContext } from '../context.ts';
import { unlessFatal } from '../failures.ts';
import { nameOf } from '../paths.ts';
import { outcomeOf, type Trial, type Trials } from '../plan/estimate.ts';

const SAMPLE = 24;
/** Raw files are large, and those of one camera come out alike. */
const RAW_SAMPLE = 8;
/** Further samples, each twice the last, are tried while the estimate's standard error is above this share of it. */
const TOLERATED_ERROR = 0.025;
const LARGEST_SAMPLE = 384;
const MOST_SAMPLED_BYTES = 1_000_000_000;
const NEIGHBOURS = 4;
const MOST_DOUBTFUL = 200;
const MOST_DOUBTFUL_BYTES = 100_000_000;
/** A larger file would take long to read, and its preview is a negligible part of it. */
const LARGEST = 32_000_000;
/** A raw file may give no preview at all, which only a trial shows. */
const LARGEST_RAW = 128_000_000;
const AT_ONCE = 4;

/** Of offloads that are sorted by size. Screenshots and raw files have samples of their own. */
function sample(offloads: OffloadAction[]): OffloadAction[] {
  const {
    raw = [],
    screenshot = [],
    other = [],
  } = Object.groupBy(offloads, ({ path }) =>
    isRaw(path) ? 'raw' : isScreenshot(path) ? 'screenshot' : 'other',
  );
  return [...spread(other, SAMPLE), ...spread(screenshot, SAMPLE), ...spread(raw, RAW_SAMPLE)];
}

function spread(offloads: OffloadAction[], most: number): OffloadAction[] {
  const count = Math.min(most, offloads.length);
  return Array.from(
    { length: count },
    (_, at) => offloads[Math.floor(((at + 0.5) * offloads.length) / count)] ?? [],
  ).flat();
}

/** Those that seem to free under half their size, and so may be refused as too small. */
function doubtful(offloads: OffloadAction[]): OffloadAction[] {
  let bytes = 0;
  return offloads
    .filter(({ size, frees = 0, because }) => because.code !== 'frees-if-needed' && frees < size / 2)
    .slice(0, MOST_DOUBTFUL)
    .filter(({ size }) => {
      bytes += size;
      return bytes <= MOST_DOUBTFUL_BYTES;
    });
}

/** Tries previews of a plan's offloads. `replan` gives the actions anew, with what has been learnt. */
export async function tryPreviews(
  context: PhoneContext,
  edge: number,
  replan: () => readonly Action[],
): Promise<void> {
  const trials = context.trials.of(context.phone.info.id, edge);
  const isNew = ({ file }: OffloadAction): boolean => outcomeOf(trials, file) === undefined;
  const offloads = (): OffloadAction[] =>
    replan()
      .flatMap((action) => (action.kind === 'offload' && !action.twin ? action : []))
      .filter(({ path, size }) => size <= (isRaw(path) ? LARGEST_RAW : LARGEST))
      .sort((a, b) => a.size - b.size);
  const tryAll = (chosen: OffloadAction[]): Promise<unknown> =>
    // A file that cannot be read is left to the run, which says why.
    pMap(chosen, (action) => unlessFatal(tryOne(context, action, edge, trials)), { concurrency: AT_ONCE });
  const all = offloads();
  await tryAll(sample(all).filter(isNew));
  await tryAll(doubtful(offloads().filter(isNew)));
  for (let count = SAMPLE, bytes = 0; count <= LARGEST_SAMPLE; count *= 2) {
    const rest = offloads();
    const untried = rest.filter(isNew);
    const total = rest.reduce((sum, { frees = 0 }) => sum + frees, 0);
    if (untried.length === 0 || errorAmong(untried, all, trials) <= TOLERATED_ERROR * total) return;
    const more = spread(untried, count);
    bytes += more.reduce((sum, { size }) => sum + size, 0);
    if (bytes > MOST_SAMPLED_BYTES) return;
    await tryAll(more);
  }
}

/**
 * The standard error, in bytes, of what the untried files are estimated to free. Each leans on the trial nearest
 * in size, so it is judged by how far neighbouring trials differ, and by how many files lean on each.
 */
function errorAmong(untried: OffloadAction[], bySize: OffloadAction[], trials: Trials): number {
  const leaning = new Set(untried.map(({ path }) => path));
  const tried: { stays: number; leaning: number }[] = [];
  let waiting = 0;
  for (const { file, size } of bySize) {
    const outcome = outcomeOf(trials, file);
    if (outcome === undefined) waiting += Number(leaning.has(file.path));
    else {
      tried.push({ stays: typeof outcome === 'number' ? outcome : size, leaning: waiting });
      waiting = 0;
    }
  }
  const last = tried.at(-1);
  if (last) last.leaning += waiting;
  const variances = tried.map(({ leaning: count }, at) => {
    const near = tried.slice(Math.max(0, at - NEIGHBOURS), at + NEIGHBOURS).map(({ stays }) => stays);
    const mean = near.reduce((sum, stays) => sum + stays, 0) / near.length;
    const variance = near.reduce((sum, stays) => sum + (stays - mean) ** 2, 0) / Math.max(1, near.length - 1);
    return variance * count * (count + 1);
  });
  return Math.sqrt(variances.reduce((sum, variance) => sum + variance, 0));
}

async function tryOne(
  { phone, media, library, index }: PhoneContext,
  { file, path, sha256, mode, album }: OffloadAction,
  edge: number,
  trials: Map<string, Trial>,
): Promise<void> {
  // Only its length and name matter: the preview is thrown away.
  const stamp: Stamp = {
    library: library.id,
    album,
    photo: library.id,
    hash: '0'.repeat(64),
    name: nameOf(path),
    mtime: file.mtime,
    phone: phone.info.id,
    mode,
    asset: path,
    origin: 'phone',
  };
  const preview = await media.preview(await buffer(phone.read(file)), stamp, edge);
  trials.set(path, { file, outcome: preview.made ? preview.bytes.length : preview.reason });
  const asset = index.assets.at(phone.info.id, path);
  if (!preview.made && asset?.state === 'uploaded' && asset.identity === sha256)
    index.assets.put({ ...asset, refusal: { reason: preview.reason, edge } });
}
