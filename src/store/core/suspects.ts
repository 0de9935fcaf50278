import { posix } from 'node:path';
import type { Copy } from '../../shared/photo.ts';

/** A whole album copied at once can share one mtime. A name or time shared by more live photos than this is no clue. */
const MOST_SHARING = 20;

/** A preview keeps its original's name, bar the extension, and its capture time and mtime. */
function traits({ photo, version }: Copy): string[] {
  const stem = posix.basename(photo.name).split('.')[0];
  return [`photo ${photo.id}`, `name ${stem}`, `taken ${photo.takenAt}`, `mtime ${version.mtime}`];
}

/** By the records alone: each live photo among `copies`, with the larger `originals` it may have displaced. */
export function suspects(copies: readonly Copy[], originals: readonly Copy[]): Map<Copy, Copy[]> {
  const byTrait = Map.groupBy(
    originals.flatMap((copy) => {
      const previews = copy.version.pins.map((pin) => `content ${pin.previewSha256}`);
      return [...traits(copy), ...previews].map((trait) => ({ trait, copy }));
    }),
    ({ trait }) => trait,
  );
  const current = copies.filter(({ version }) => version.state === 'current');
  const sharing = Map.groupBy(
    current.flatMap(traits).filter((trait) => byTrait.has(trait)),
    String,
  );
  const found = new Map<Copy, Copy[]>();
  for (const live of current) {
    const telling = traits(live).filter((trait) => (sharing.get(trait)?.length ?? 0) <= MOST_SHARING);
    const related = [`content ${live.version.sha256}`, ...telling].flatMap(
      (trait) => byTrait.get(trait) ?? [],
    );
    const larger = related.map(({ copy }) => copy).filter(({ version }) => version.size > live.version.size);
    if (larger.length > 0) found.set(live, [...new Set(larger)]);
  }
  return found;
}
