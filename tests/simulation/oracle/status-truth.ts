import type { MemoryCopy } from '../../support/memory-copy.ts';
import { LIBRARY_DISK } from '../../support/memory-copy-list.ts';
import type { MemoryLibrary } from '../../support/memory-library.ts';
import { sha256 } from './facts.ts';
import type { Oracle } from './oracle.ts';

interface Said {
  safe: boolean;
  problems: { kind: string; count: number; phoneId?: string }[];
}

export interface Scene {
  oracle: Oracle;
  library: MemoryLibrary;
  /** In the order of the oracle's phones. */
  phones: { id: string; leftOut: Set<string>; kept?: Set<string> }[];
  /** Those that the person has added. */
  copies: MemoryCopy[];
  placesAsked: number;
}

const ABOUT_FILES = ['phone-only', 'unlinked', 'hidden', 'unreadable', 'quarantine', 'orphaned'];

/**
 * Holds what `status` said against the raw bytes. Altered bytes of the right size show only when they are hashed, so
 * each count must lie between what sizes can tell and the truth. Once the library is `verified`, its sizes excuse nothing.
 */
export function checkStatus(said: Said, scene: Scene, verified: boolean) {
  const [least, most] = [countsOf(scene, verified, false), countsOf(scene, verified, true)];
  const sum = (kinds: string[], phoneId?: string) =>
    said.problems
      .filter((problem) => kinds.includes(problem.kind) && problem.phoneId === phoneId)
      .reduce((total, { count }) => total + count, 0);
  const told = {
    ...Object.fromEntries(scene.phones.map(({ id }) => [`files at risk on ${id}`, sum(ABOUT_FILES, id)])),
    'damaged originals': sum(['damaged']),
    'originals with too few copies': sum(['too-few-copies']),
  };
  const violate = (what: string) => scene.oracle.facts.violate(what);
  const isClear = (counts: Record<string, number>) => Object.values(counts).every((count) => count === 0);
  if (said.safe && !isClear(least)) violate('Status says safe, and it is not.');
  if (!said.safe && isClear(most) && (verified || !said.problems.some(({ kind }) => kind === 'unchecked')))
    violate(`Status says ${said.problems.map(({ kind }) => kind).join(', ')}, and all is safe.`);
  // An album that has lost its files is rightly in doubt until the ending confirms it.
  const counted = [...ABOUT_FILES, 'damaged', 'too-few-copies', ...(verified ? [] : ['unchecked'])];
  for (const { kind, phoneId } of said.problems) {
    const isExplained = kind.startsWith('copy-')
      ? told['originals with too few copies'] > 0
      : counted.includes(kind);
    if (!isExplained || (kind === 'orphaned' && !phoneId)) violate(`Status says ${kind}, for no reason.`);
  }
  for (const [what, count] of Object.entries(told)) {
    const truth = Math.max(least[what], Math.min(count, most[what]));
    if (count !== truth) violate(`Status counts ${count} ${what}, and there are ${truth}.`);
  }
}

function countsOf(scene: Scene, verified: boolean, atMost: boolean): Record<string, number> {
  const { oracle, library, phones, copies, placesAsked } = scene;
  const versions = oracle.library.versions();
  const kept = versions.filter(({ state }) => state !== 'trashed' && state !== 'purged');
  const isStillMarked = (version: (typeof kept)[number]) =>
    !verified && version.damaged && oracle.library.wholeByChance.has(version.id);
  const isWhole = (version: (typeof kept)[number]) =>
    oracle.library.isWhole(version) && !isStillMarked(version);
  const isSound = (version: (typeof kept)[number]) =>
    verified || atMost ? isWhole(version) : library.bytesOf(version.id)?.length === version.size;
  const stored = new Set(kept.filter(isSound).map((version) => version.sha256));

  // A new file that resembles nothing known is not opened before its upload, so an unpinned preview may pass for one.
  const pinned = new Set(versions.flatMap(({ pins }) => pins.map((pin) => pin.previewSha256)));
  const isAtRisk = (digest: string, keptAsPreview?: boolean) => {
    if (keptAsPreview) {
      const isPinned = pinned.has(sha256(Buffer.from(`retagged ${digest}`)));
      return !stored.has(oracle.facts.contents.get(digest)?.stampedAs ?? '') || (atMost && !isPinned);
    }
    const original = oracle.facts.previews.get(digest);
    return !stored.has(original ?? digest) || (atMost && original !== undefined && !pinned.has(digest));
  };
  const onPhones = phones.map(({ id, leftOut, kept }, index) => [
    `files at risk on ${id}`,
    [...oracle.phones[index].files.values()].filter(
      (digest) => isAtRisk(digest, kept?.has(digest)) && !leftOut.has(digest),
    ).length,
  ]);

  const holds = (copy: MemoryCopy, digest: string) =>
    copy.versions
      .values()
      .some(
        ({ bytes, size, ...held }) =>
          bytes && (atMost ? sha256(bytes) === digest : held.sha256 === digest && bytes.length === size),
      );
  const disks = Map.groupBy(
    copies.filter(({ away, device }) => !away && device !== LIBRARY_DISK),
    ({ device }) => device,
  );
  // Of two copies on one disk the app may go by either.
  const placesOf = (digest: string) =>
    1 +
    [...disks.values()].filter((onIt) => onIt[atMost ? 'every' : 'some']((copy) => holds(copy, digest)))
      .length;
  // One that is damaged unnoticed may be counted here instead.
  const counted = atMost
    ? new Set(kept.map((version) => version.sha256))
    : new Set(kept.filter(isWhole).map((version) => version.sha256));

  return {
    ...Object.fromEntries(onPhones),
    'damaged originals': new Set(kept.map((version) => version.sha256)).difference(stored).size,
    'originals with too few copies': [...counted].filter((digest) => placesOf(digest) < placesAsked).length,
  };
}
