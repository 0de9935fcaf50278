import type { Left, Unworded, Warning } from '../../../shared/plan.ts';
import { someOf } from '../../../shared/reasons.ts';
import type { Lookup } from './lookup.ts';
import type { Classified } from './status.ts';

/** Marks the previews among the files that a restore leaves, and adds those that cannot even be listed. */
export function withFailures(
  lookup: Lookup,
  classified: Classified[],
  left: Unworded<Left>[],
  targets: Set<string>,
): Unworded<Left>[] {
  const wasPreview = (path: string): boolean => lookup.previewLastAt(path) !== undefined;
  const previews = new Set(
    classified
      .filter(
        ({ file, fingerprint, status }) =>
          !status.hold?.leftOut && (fingerprint?.marking || wasPreview(file.path)),
      )
      .map(({ file }) => file.path),
  );
  const unreadable = lookup.snapshots.phone.albums
    .flatMap((album) => album.left)
    .filter(
      ({ kind, album, path }) =>
        kind === 'waiting' && (targets.has(album) || targets.has(path)) && wasPreview(path),
    );
  for (const { path } of unreadable) previews.add(path);
  return [...left, ...unreadable].map((each) => (previews.has(each.path) ? { ...each, failed: true } : each));
}

/** An album that cannot be read fails too, since it may hold previews. */
export function restoreWarnings(lookup: Lookup, left: Unworded<Left>[]): Unworded<Warning>[] {
  const unread = lookup.snapshots.phone.albums
    .filter(({ unlisted }) => unlisted !== null)
    .map(({ album }) => album);
  const paths = [...unread, ...left.filter(({ failed }) => failed)].map(({ path }) => path);
  return paths.length === 0
    ? []
    : [{ kind: 'not-restored', because: { code: 'not-restored', ...someOf(paths) } }];
}
