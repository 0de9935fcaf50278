import type { Coverage, Gap, GapRow } from '../../shared/coverage.ts';
import type { Album } from '../../shared/phone.ts';
import { sentenceOf } from '../../shared/reasons.ts';
import { folderOf } from '../sync/paths.ts';
import { tally } from './lists.ts';

const WHY: Record<Gap['kind'], string> = {
  new: 'Not backed up yet.',
  unlinked: 'The folder is not linked.',
  hidden: 'The folder is hidden from galleries, and not linked.',
  unreadable: 'It cannot be read.',
  unlisted: 'It could not be looked into.',
  undecided: 'It is in quarantine.',
  orphaned: 'Only a preview is there, and the library cannot give back its original.',
};

/** A review shows new files, and the quarantine its own. */
export function needsChoice({ kind }: Gap): boolean {
  return kind !== 'new' && kind !== 'undecided';
}

/**
 * The gaps that no sync would close, for a person to link or leave out: a row for each unlinked folder, and for
 * each other file. With `folder`, that folder's files.
 */
export function gapRows({ gaps }: Coverage, links: readonly Album[], folder?: string): GapRow[] {
  const rowOf = ({ kind, path, size, because }: Gap): GapRow => ({
    kind,
    path,
    count: kind === 'unlisted' ? 0 : 1,
    size,
    reason: because ? sentenceOf(because) : WHY[kind],
    linkable: false,
    excludable: kind !== 'unlisted' || (path !== '.' && links.every((link) => link.path !== path)),
  });
  const byPath = (a: GapRow, b: GapRow): number => a.path.localeCompare(b.path, 'en', { numeric: true });
  if (folder !== undefined)
    return gaps
      .filter(({ kind, path }) => kind !== 'unlisted' && folderOf(path) === folder)
      .map(rowOf)
      .sort(byPath);

  const isUnlinked = ({ kind }: Gap): boolean => kind === 'unlinked' || kind === 'hidden';
  const folders = [...Map.groupBy(gaps.filter(isUnlinked), ({ path }) => folderOf(path))].flatMap(
    ([path, files]) => (files[0] ? { ...rowOf(files[0]), ...tally(files), path, linkable: true } : []),
  );
  const others = gaps.filter((gap) => !isUnlinked(gap) && needsChoice(gap));
  return [...folders.sort(byPath), ...others.map(rowOf).sort(byPath)];
}
