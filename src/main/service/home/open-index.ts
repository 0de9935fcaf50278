import { existsSync, renameSync, rmSync, statfsSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeFolder } from '../../../common/make-folder.ts';
import { fillReserve, releaseReserveIfFull } from '../../../common/reserve.ts';
import { SQLITE_SUFFIXES } from '../../../common/sqlite.ts';
import { isCorruption, isDiskFull } from '../../../common/system-errors.ts';
import { AlbumenError, causeOf, hasCode, misuse } from '../../../shared/errors.ts';
import { copyIndex, type Index, openIndex } from '../../db/index.ts';
import { homeFailure, homeFull } from './failures.ts';
import { copyLinks, LINKS_FILE, type Links, linksIn, readLinks, restoreLinks } from './links-copy.ts';
import type { Access } from './lock.ts';
import { lockHome } from './lock.ts';

interface OpenedIndex {
  index: Index;
  /** What to tell the person, if a damaged index has just been rebuilt. */
  rebuilt: string | null;
  /** Brings the copy of the links up to date. */
  linksChanged(): void;
  close(): void;
}

const INDEX = 'index.sqlite';
/** An empty file, there from when damage is found until the index has been rebuilt. */
const MARKER = 'index.damaged';
const RESERVE = 'reserve';

/** Checking takes a few milliseconds a megabyte. Damage in a larger index is found when a query reaches it. */
const LARGEST_CHECKED = 8 * 1024 * 1024;

/** With less than this free, SQLite cannot be counted on to keep its log. */
const MIN_FREE_BYTES = 256 * 1024;

/** Opens the home's index, under the home's lock if it is to be written, and rebuilds one that is damaged. */
export function openHomeIndex(dir: string, access: Access): OpenedIndex {
  const reserve = join(dir, RESERVE);
  let unlock: (() => void) | undefined;
  let index: Index | undefined;
  let rebuilt: string | null = null;
  try {
    makeFolder(dir, 0o700);
    if (access === 'write') unlock = lockHome(join(dir, 'lock'));
    if (!releaseReserveIfFull(reserve)) fillReserve(reserve);
    index = hasNoRoom(dir) ? openInMemory(dir, access) : openIfSound(dir);
    if (!index) {
      const unlockAfter = unlock ? undefined : lockHome(join(dir, 'lock'));
      try {
        // Another reader may have rebuilt it while this one waited for the lock.
        index = unlockAfter && openIfSound(dir);
        if (!index) ({ index, rebuilt } = rebuild(dir));
      } finally {
        unlockAfter?.();
      }
    }
    if (access === 'write') index.activity.markInterrupted();
  } catch (error) {
    index?.sqlite.close();
    unlock?.();
    throw refusal(dir, homeFailure(dir, error));
  }

  const opened = index;
  const linksChanged = (): void => copyLinks(opened, join(dir, LINKS_FILE));
  if (access === 'write') linksChanged();
  return {
    index,
    rebuilt,
    linksChanged,
    close() {
      if (access === 'write') linksChanged();
      opened.sqlite.close();
      fillReserve(reserve);
      unlock?.();
    },
  };
}

/** A home that does not open is a refusal, not a failure of the work. */
function refusal(dir: string, cause: unknown): AlbumenError {
  if (hasCode(cause, 'home-unavailable')) return misuse(cause.message, cause.advice, { cause });
  if (cause instanceof AlbumenError) return cause;
  const advice = 'Check that the folder can be written to, or set ALBUMEN_HOME to another.';
  return misuse(`The index in ${dir} cannot be opened: ${causeOf(cause)}.`, advice, {
    cause,
  });
}

function hasNoRoom(dir: string): boolean {
  const { blocks, bavail, bsize } = statfsSync(dir);
  // Some network disks report no size at all.
  return blocks > 0 && bavail * bsize < MIN_FREE_BYTES;
}

/** Enough to read the library and to empty its trash. */
function openInMemory(dir: string, access: Access): Index {
  const full = homeFull(dir, 'start Albumen again');
  try {
    return copyIndex(join(dir, INDEX), full, ({ activity }) => {
      if (access === 'write') activity.markInterrupted();
    });
  } catch (error) {
    // Rebuilding takes space too.
    throw isCorruption(error) ? full : error;
  }
}

/** Undefined for a damaged index. One from a newer version is refused, whatever its state. */
function openIfSound(dir: string): Index | undefined {
  const size = statSync(join(dir, INDEX), { throwIfNoEntry: false })?.size;
  // SQLite would take a file that has lost its contents for a new one.
  if (size === 0 && existsSync(join(dir, LINKS_FILE))) return undefined;
  let index: Index | undefined;
  try {
    index = open(dir);
    const isChecked = size !== undefined && size <= LARGEST_CHECKED;
    const isDamaged = isChecked && index.sqlite.pragma('quick_check(1)', { simple: true }) !== 'ok';
    if (!isDamaged && !existsSync(join(dir, MARKER))) return index;
  } catch (error) {
    if (!isCorruption(error instanceof AlbumenError ? error.cause : error)) throw error;
  }
  index?.sqlite.close();
  return undefined;
}

function open(dir: string): Index {
  return openIndex(join(dir, INDEX), (error) => {
    // The freed space lets a run record that it stopped, and a window go on to empty the trash.
    if (isDiskFull(error)) releaseReserveIfFull(join(dir, RESERVE));
    try {
      if (isCorruption(error)) writeFileSync(join(dir, MARKER), '');
    } catch {
      // The next process finds the same damage.
    }
    return homeFailure(dir, error);
  });
}

/** Needs the home's lock. If it is interrupted, the marker has the next process start over. */
function rebuild(dir: string): { index: Index; rebuilt: string } {
  writeFileSync(join(dir, MARKER), '');
  const links = readLinks(join(dir, LINKS_FILE)) ?? salvageLinks(dir);
  const kept = join(dir, `index.damaged-${new Date().toISOString().replaceAll(':', '')}.sqlite`);
  // The log goes first, or it could be replayed into the new index.
  for (const ending of SQLITE_SUFFIXES) {
    if (existsSync(join(dir, INDEX + ending))) renameSync(join(dir, INDEX + ending), kept + ending);
  }
  const index = open(dir);
  if (links) restoreLinks(index, links);
  rmSync(join(dir, MARKER));
  const next = links
    ? 'Linked albums are all in backup mode now: choose move or mirror again where you want them.'
    : 'Link your albums again, with the library’s disk connected. Nothing is sent twice.';
  return {
    index,
    rebuilt: `The index was damaged, and has been rebuilt. It holds no photos. ${next} The old file is ${kept}.`,
  };
}

/** For a home that has no copy of its links yet. */
function salvageLinks(dir: string): Links | undefined {
  let index: Index | undefined;
  try {
    if (!statSync(join(dir, INDEX)).size) return undefined;
    index = open(dir);
    return linksIn(index);
  } catch {
    return undefined;
  } finally {
    index?.sqlite.close();
  }
}
