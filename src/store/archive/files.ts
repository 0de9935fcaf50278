import { createHash } from 'node:crypto';
import { deviceOf } from '../../common/device.ts';
import { codeOf } from '../../common/system-errors.ts';
import type { ArchivedFile, ArchiveEntry, ArchiveState, ArchiveSurvey } from '../../shared/archives.ts';
import { AlbumenError, explain } from '../../shared/errors.ts';
import { type ArchiveReader, ArchiveUnavailable, type Wanted } from '../core/workspace.ts';
import type { HashedRow } from './inventory.ts';
import { type Archive, knownArchives, locationOf, type Parts } from './parts.ts';
import { archivedVersions } from './photos.ts';
import { doubtsAbout, isAsHashed, lookAt } from './presence.ts';
import { type Found, whyNotFound } from './reading.ts';

interface Candidate {
  archive: Archive;
  row: HashedRow;
  path: string;
  found: Found | undefined;
}

const SCAN = 'Scan the archive, and try again.';

/** Finds content among the archives' files. A record of a file is never taken for the file. */
export class ArchiveFiles implements ArchiveReader {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async *read(wanted: Wanted): AsyncIterable<Uint8Array> {
    const candidates = await this.#candidates(wanted.sha256);
    const sized = candidates.filter(({ found }) => typeof found === 'object' && found.size === wanted.size);
    for (const candidate of sized.sort((a, b) => Number(isUnchanged(b)) - Number(isUnchanged(a)))) {
      const digest = createHash('sha256');
      // The last block is held back until the whole has been checked, so no reader ever has all of a bad file.
      let last: Uint8Array | undefined;
      let hasBegun = false;
      try {
        for await (const block of this.#parts.disk.read(candidate.path, 0, wanted.size)) {
          digest.update(block);
          if (last) hasBegun = true;
          if (last) yield last;
          last = block;
        }
      } catch (error) {
        if (codeOf(error) === undefined) throw error;
        candidate.found = whyNotFound(error);
      }
      if (last && digest.digest('hex') === wanted.sha256) return yield last;
      if (hasBegun) break;
    }
    throw await this.#whyNot(candidates);
  }

  async *readRange(wanted: Wanted, start: number, end: number): AsyncIterable<Uint8Array> {
    const path = await this.locate(wanted);
    try {
      yield* this.#parts.disk.read(path, start, end);
    } catch (error) {
      throw codeOf(error) === undefined ? error : unreadable(path);
    }
  }

  async locate({ sha256 }: Wanted): Promise<string> {
    const candidates = await this.#candidates(sha256);
    const unchanged = candidates.find(isUnchanged);
    if (unchanged) return unchanged.path;
    throw await this.#whyNot(candidates);
  }

  /** For each content, its files as they are now. */
  async filesOf(sha256s: readonly string[]): Promise<ArchivedFile[][]> {
    const archives = knownArchives(this.#parts);
    const looks = new Map<number, { device: string | null; doubt(folder: string): unknown }>();
    for (const [key, archive] of archives)
      looks.set(key, { device: deviceOf(archive.location), doubt: await doubtsAbout(this.#parts, archive) });
    const files: ArchivedFile[][] = [];
    for (const sha256 of sha256s) {
      const candidates = await this.#candidates(sha256, archives);
      files.push(
        candidates.map(({ archive, row, path, found }): ArchivedFile => {
          const look = looks.get(archive.key);
          const seen = found === 'absent' ? 'missing' : isAsHashed(found, row) ? 'present' : 'changed';
          const state = found === 'unreadable' || look?.doubt(row.folder) ? 'away' : seen;
          return {
            archiveId: archive.id,
            location: path,
            state,
            hashedAt: row.hashedAt,
            device: look?.device ?? null,
          };
        }),
      );
    }
    return files;
  }

  async stateOf(entry: ArchiveEntry): Promise<ArchiveState> {
    const archive = [...knownArchives(this.#parts).values()].find(({ id }) => id === entry.id);
    const look = await lookAt(this.#parts, archive ?? entry);
    const problem = look instanceof AlbumenError ? explain(look) : null;
    return {
      ...entry,
      here: problem === null,
      problem,
      scannedAt: archive?.scannedAt ?? null,
      verifiedAt: archive?.verifiedAt ?? null,
      complete: archive?.complete === 1,
      ...this.#parts.inventory().figures(archive?.key ?? 0),
    };
  }

  async survey(): Promise<ArchiveSurvey> {
    const { disk, list, workspace } = this.#parts;
    const survey: ArchiveSurvey = { archives: [], present: [], unseen: [], lost: [] };
    const known = [...knownArchives(this.#parts).values()];
    const seen = new Set<string>();
    const unseenIn = new Map<string, ArchiveSurvey['archives'][number]>();
    for (const entry of list.read()) {
      const state = { ...(await this.stateOf(entry)), unseen: 0 };
      survey.archives.push(state);
      const archive = known.find(({ id }) => id === entry.id);
      for (const rows of archive ? this.#parts.inventory().hashed(archive.key) : []) {
        const found = state.here ? await disk.stat(rows.map((row) => locationOf(entry, row))) : [];
        for (const [at, row] of rows.entries()) {
          if (isAsHashed(found[at], row)) seen.add(row.sha256);
          else unseenIn.set(row.sha256, state);
        }
      }
    }
    for await (const { id } of archivedVersions(workspace, true)) survey.lost.push(id);
    for await (const { id, sha256, state } of archivedVersions(workspace, false)) {
      if (state === 'trashed') continue;
      const group = seen.has(sha256) ? 'present' : 'unseen';
      survey[group].push(id);
      const archive = group === 'unseen' && unseenIn.get(sha256);
      if (archive) archive.unseen++;
    }
    return survey;
  }

  async #candidates(sha256: string, archives = knownArchives(this.#parts)): Promise<Candidate[]> {
    const rows = archives.size > 0 ? this.#parts.inventory().filesWith(sha256) : [];
    const files = rows.flatMap((row) => {
      const archive = archives.get(row.archive);
      return archive ? { archive, row, path: locationOf(archive, row) } : [];
    });
    const found = await this.#parts.disk.stat(files.map(({ path }) => path));
    return files.map((file, at) => ({ ...file, found: found[at] }));
  }

  /** `damaged` only if every place that may have the content could be looked at. */
  async #whyNot(candidates: Candidate[]): Promise<AlbumenError> {
    for (const { archive, row, path, found } of candidates) {
      const doubt = (await doubtsAbout(this.#parts, archive))(row.folder);
      if (doubt) return doubt;
      if (found === 'unreadable') return unreadable(path);
    }
    const [first] = candidates;
    if (first) {
      const how = first.found === 'absent' ? 'is no longer there' : 'has changed';
      return new AlbumenError(
        'damaged',
        `${first.path} ${how}, and the library has no copy of its own.`,
        SCAN,
      );
    }
    const scanned = [...knownArchives(this.#parts).values()].filter(({ complete }) => complete);
    if (scanned.length < this.#parts.list.read().length)
      return new ArchiveUnavailable('It is in an archive that has not been scanned to its end.', SCAN);
    return new AlbumenError(
      'damaged',
      'Its file has left the archive, and the library has no copy of its own.',
      'Get it back from a second copy or a phone, with "albumen archive recover" or in Settings.',
    );
  }
}

function isUnchanged({ found, row }: Candidate): boolean {
  return isAsHashed(found, row);
}

function unreadable(path: string): AlbumenError {
  return new ArchiveUnavailable(`${path} cannot be read.`, 'Check its disk and its permissions.');
}
