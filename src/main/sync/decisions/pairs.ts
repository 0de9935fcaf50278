import pMap from 'p-map';
import type { RepairPair } from '../../../shared/decisions.ts';
import type { Copy } from '../../../shared/photo.ts';
import { isSidecar } from '../../../shared/sidecars.ts';
import { examine } from '../../../store/core/examine.ts';
import { suspects } from '../../../store/core/suspects.ts';
import { type Catalogue, isReadable } from '../catalogue.ts';
import type { Context } from '../context.ts';
import { isEmptyPin } from '../empty-pins.ts';
import { previewNameOf } from '../names.ts';
import { storedFilesOf } from './stored-files.ts';

const CONCURRENCY = 4;

/** Each degraded copy with the original it displaced. `onUnchecked` hears of each photo that may be one. */
export async function findPairs(
  context: Context,
  onUnchecked?: (live: Copy) => void,
  onProgress?: (done: number, total: number) => void,
): Promise<RepairPair[]> {
  const catalogue = await context.follower.refresh();
  const copies = [...catalogue.copies().filter(({ photo }) => !isSidecar(photo))];
  const originals = copies
    .filter(({ version }) => version.state === 'trashed' || version.state === 'previous')
    .filter((copy) => isReadable(copy) && catalogue.best(copy.version.sha256) === copy);
  const found = suspects(copies, originals);
  for (const [live, related] of context.library.capabilities.phoneApp ? strayPreviews(catalogue) : []) {
    found.set(live, [...(found.get(live) ?? []), ...related]);
  }
  const pairs: RepairPair[] = [];
  let done = 0;
  const look = async ([degraded, related]: [Copy, Copy[]]): Promise<void> => {
    const findings = await examine(storedFilesOf(context), degraded, related);
    const pair = findings.find(({ kind }) => kind === 'displaced');
    if (pair)
      pairs.push({ id: degraded.version.id, degraded, original: pair.original, evidence: pair.evidence });
    else if (findings.length > 0) onUnchecked?.(degraded);
    onProgress?.(++done, found.size);
  };
  await pMap(found, look, { concurrency: CONCURRENCY });
  return pairs.sort(
    (a, b) => a.degraded.photo.name.localeCompare(b.degraded.photo.name) || a.id.localeCompare(b.id),
  );
}

/** Each live photo with the live originals whose preview it may be, uploaded by another app. */
function* strayPreviews(catalogue: Catalogue): Iterable<[Copy, Copy[]]> {
  const live = [...catalogue.copies().filter((copy) => copy.version.state === 'current' && isReadable(copy))];
  const signs = live.flatMap((copy) => {
    const sizes = copy.version.pins.flatMap((pin) => (isEmptyPin(pin) ? [] : `size ${pin.previewSize}`));
    return [`name ${previewNameOf(copy.photo.name)}`, ...sizes].map((sign) => ({ sign, copy }));
  });
  const bySign = Map.groupBy(signs, ({ sign }) => sign);
  for (const suspect of live) {
    const { photo, version } = suspect;
    const related = [`size ${version.size}`, `name ${photo.name}`].flatMap((sign) => bySign.get(sign) ?? []);
    const larger = related.map(({ copy }) => copy).filter((copy) => copy.version.size > version.size);
    if (larger.length > 0) yield [suspect, [...new Set(larger)]];
  }
}
