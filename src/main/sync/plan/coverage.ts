import type { Coverage, Gap, GapKind } from '../../../shared/coverage.ts';
import type { Left, Unworded, Warning } from '../../../shared/plan.ts';
import { reasonOf, someOf } from '../../../shared/reasons.ts';
import { isSafe } from '../catalogue.ts';
import { sealedStampOf } from '../marking.ts';
import { folderOf, isPicture, isWithin } from '../paths.ts';
import { hiddenTest } from '../phone.ts';
import type { Outside, ScannedFile, Snapshots } from './snapshot.ts';

/** Pure: what on the phone is neither stored nor left out. A file is stored if its content is, wherever it lies. */
export function coverageOf({ phone, index, library, now }: Snapshots, outside: Outside): Coverage {
  const coverage: Coverage = { phoneId: phone.id, checkedAt: now, gaps: [], stored: 0, leftOut: 0 };
  const { exclusions } = index;
  const holds = new Map(index.holds.map((hold) => [hold.sha256, hold]));
  const add = (gap: Gap, leftOut: boolean): void => {
    if (leftOut) coverage.leftOut++;
    else coverage.gaps.push(gap);
  };
  const has = (sha256: string | undefined): boolean => {
    const copy = sha256 === undefined ? undefined : library.best(sha256);
    return copy !== undefined && isSafe(copy);
  };
  const judge = ({ file, fingerprint, waiting, unchangedVersion }: ScannedFile, usually: GapKind): void => {
    const stamp = unchangedVersion || !fingerprint ? undefined : sealedStampOf(fingerprint.marking);
    if (unchangedVersion || has(stamp?.hash) || has(fingerprint?.sha256)) {
      coverage.stored++;
      return;
    }
    const hold = fingerprint ? holds.get(fingerprint.sha256) : undefined;
    const gap: Gap = { kind: usually, path: file.path, size: file.size };
    if (waiting?.code === 'unreadable' || waiting?.code === 'may-be-converted')
      Object.assign(gap, { kind: 'unreadable', because: waiting });
    else if (hold) gap.kind = 'undecided';
    else if (stamp) gap.kind = 'orphaned';
    add(gap, hold?.leftOut || exclusions.hasFile(file));
  };

  for (const { path, reason } of outside.unlisted) {
    const gap: Gap = { kind: 'unlisted', path, size: 0, because: reasonOf(reason) };
    add(gap, path !== '.' && exclusions.hasFolder(path));
  }
  for (const { album, unlisted, files, left } of phone.albums) {
    const tellsOfIt = ({ kind, path }: Gap): boolean =>
      kind === 'unlisted' && (isWithin(album.path, path) || path === '.');
    if (unlisted !== null && !coverage.gaps.some(tellsOfIt))
      add({ kind: 'unlisted', path: album.path, size: 0, because: reasonOf(unlisted) }, false);
    for (const scanned of files) judge(scanned, 'new');
    for (const { path, because } of left.filter(isUnreadablePicture))
      add({ kind: 'unreadable', path, size: 0, because }, exclusions.hasFile({ path }));
  }
  const isHidden = hiddenTest(outside);
  for (const scanned of outside.files)
    judge(scanned, isHidden(folderOf(scanned.file.path)) ? 'hidden' : 'unlinked');
  for (const { path, reason } of outside.unreadable)
    add({ kind: 'unreadable', path, size: 0, because: reasonOf(reason) }, exclusions.hasFile({ path }));
  return coverage;
}

export function isUnreadablePicture({ kind, path }: Unworded<Left>): boolean {
  return kind === 'waiting' && isPicture(path);
}

/** Tells of the gaps outside the linked albums, which no action or waiting file shows. */
export function coverageWarnings({ phone }: Snapshots, { gaps }: Coverage): Unworded<Warning>[] {
  const linked = new Set(phone.albums.map(({ album }) => album.path));
  const hasOwnWarning = (path: string): boolean =>
    phone.albums.some(
      ({ album, unlisted }) => unlisted !== null && (path === '.' || isWithin(album.path, path)),
    );
  const unlisted = gaps.filter(({ kind, path }) => kind === 'unlisted' && !hasOwnWarning(path));
  const files = gaps.filter(({ kind, path }) => kind !== 'unlisted' && !linked.has(folderOf(path)));
  const warnings: Unworded<Warning>[] = [];
  if (files.length > 0) {
    const folders = someOf([...new Set(files.map(({ path }) => folderOf(path)))].sort());
    warnings.push({ kind: 'not-covered', because: { code: 'not-covered', files: files.length, ...folders } });
  }
  if (unlisted.length > 0) {
    const names = unlisted.map(({ path }) => (path === '.' ? 'the phone’s storage' : path));
    warnings.push({ kind: 'not-covered', because: { code: 'not-looked-into', ...someOf(names) } });
  }
  return warnings;
}
