import { statSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename, dirname, extname, join } from 'node:path';
import { Semaphore } from 'async-mutex';
import pMap from 'p-map';
import { flushFolder } from '../../common/files.ts';
import { makeFolder } from '../../common/make-folder.ts';
import { codeOf, isDiskFull } from '../../common/system-errors.ts';
import { levelsOf } from '../../shared/album-path.ts';
import { attempt } from '../../shared/attempt.ts';
import { AlbumenError, causeOf, explain, hasCode, misuse } from '../../shared/errors.ts';
import { albumsOf, entriesOf, headOf, isLive, type Photo } from '../../shared/photo.ts';
import { sidecarNameBeside } from '../../shared/sidecars.ts';
import { requireOutsideArchives } from '../../store/archive/apart.ts';
import { claimAlbumFolder, claimName, diskName } from '../../store/disk/names.ts';
import type { Catalogue } from '../sync/catalogue.ts';
import type { LibraryContent } from '../sync/library.ts';
import { exportFile } from './export-file.ts';

export interface Exported {
  /** Counts the photos that an earlier export had already written. */
  exported: number;
  /** A photo has one for each album that it is in. */
  files: number;
  /** The files written beside them. Absent if there is none. */
  sidecars?: number;
  size: number;
  failed: { album: string; name: string; reason: string }[];
  /** What went wrong with the folder. Every photo that it kept from being written is in `failed`. */
  stopped?: AlbumenError;
}

/** Small files that are written together share the disk's flushes. Large ones go four at a time. */
const FILES_AT_ONCE = { local: 512, remote: 32 };
const LARGE_AT_ONCE = 4;
const BYTES_PER_SLOT = 128 * 1024;

/**
 * Writes each photo's head version to `dir/<album path>/<name>`, once for each of its albums. A different file
 * of that name stays, and the photo gets a numbered name beside it. `albums` get a folder in any case.
 * Sidecars go beside their photo, named after the file that it became.
 * The export stops only for what would fail every photo: a library that goes away,
 * or a folder that is gone, full or read-only. It also stops if `onProgress` throws.
 */
export async function exportPhotos(
  library: LibraryContent,
  photos: Photo[],
  dir: string,
  onProgress?: (done: number, total: number) => void,
  albums: readonly string[] = [],
  catalogue?: Pick<Catalogue, 'sidecarsOf'>,
): Promise<Exported> {
  await requireOutsideArchives(library.location, dir);
  try {
    makeFolder(dir);
  } catch (cause) {
    const advice = 'Choose a folder that you may write to.';
    throw misuse(`Cannot export to ${dir} (${causeOf(cause)}).`, advice, { cause });
  }
  const { dev } = await stat(dir);
  const result: Exported = { exported: 0, files: 0, size: 0, failed: [] };
  const folders = new Set<string>();
  const albumFolders = new Map<string, Promise<string>>();
  const written = new Set<string>();
  const paths = new Set<string>();
  let tried = 0;
  let fatal: unknown;
  let stopped: AlbumenError | undefined;

  /** After an unmount the path leads to the mount point's own disk, which must not be written to. */
  function errorIfGone(): AlbumenError | undefined {
    if (attempt(() => statSync(dir).dev) === dev) return undefined;
    return stoppedBy(`${dir} is no longer there.`, 'Connect its disk');
  }

  function folderFailure(error: unknown): AlbumenError | undefined {
    if (codeOf(error) === 'EROFS') return stoppedBy(`The disk that holds ${dir} is read-only.`, 'Unlock it');
    if (isDiskFull(error)) return stoppedBy(`The disk that holds ${dir} is full.`, 'Make room on it');
    return errorIfGone();
  }

  async function folderOf(album: string): Promise<string> {
    const folder = await claimAlbumFolder(dir, album);
    let made = folder;
    for (const _ of levelsOf(album)) {
      folders.add(made);
      made = dirname(made);
    }
    return folder;
  }

  async function exportOne(photo: Photo): Promise<void> {
    const version = headOf(photo);
    const folder = albumFolders.get(photo.album) ?? folderOf(photo.album);
    albumFolders.set(photo.album, folder);
    const path = await claimName(
      await folder,
      photo.name,
      async (candidate) => !paths.has(candidate) && exportFile(library, version, candidate),
    );
    paths.add(path);
    result.exported = written.add(photo.id).size;
    result.files++;
    result.size += version.size;
    for (const sidecar of catalogue?.sidecarsOf(photo.id).filter(isLive) ?? []) {
      await exportSidecar(sidecar, path).catch((error: unknown) => {
        result.failed.push({ album: photo.album, name: sidecar.name, reason: explain(note(error)) });
      });
    }
  }

  /** Where its name is taken it gets the photo's whole name, since `a (2).xmp` would be another photo's. */
  async function exportSidecar(sidecar: Photo, photoPath: string): Promise<void> {
    const [folder, photoName, version] = [dirname(photoPath), basename(photoPath), headOf(sidecar)];
    const usual = join(folder, diskName(sidecarNameBeside(photoName, sidecar.name)));
    if (!(await exportFile(library, version, usual)))
      await claimName(folder, photoName + extname(sidecar.name), (candidate) =>
        exportFile(library, version, candidate),
      );
    result.sidecars = (result.sidecars ?? 0) + 1;
  }

  /** Stops the export if the error would fail every file. Returns what to report. */
  function note(error: unknown): unknown {
    if (hasCode(error, 'library-unavailable')) fatal = error;
    const failure = folderFailure(error);
    stopped ??= failure;
    return failure ?? error;
  }

  /** Resolves with the error if the photo was not written. */
  async function tryOne(photo: Photo): Promise<unknown> {
    stopped ??= errorIfGone();
    if (stopped) return stopped;
    return exportOne(photo).catch((error: unknown) => {
      // Its folder may have been removed, and is made again for the next photo.
      albumFolders.delete(photo.album);
      return note(error);
    });
  }

  const entries = photos.flatMap((photo) =>
    albumsOf(photo).length > 1 ? entriesOf(photo).map((entry) => ({ ...photo, ...entry })) : photo,
  );
  // Photos of the same name are written in order, so that a second run gives each the same file.
  const namesakes = Map.groupBy(entries, ({ album, name }) => `${album}/${name}`.toLowerCase());
  const concurrency = FILES_AT_ONCE[library.capabilities.lendsDownloads ? 'remote' : 'local'];
  const slots = new Semaphore(concurrency);
  async function exportGroup(group: Photo[]): Promise<void> {
    for (const photo of group) {
      const weight = Math.min(
        1 + Math.floor(headOf(photo).size / BYTES_PER_SLOT),
        concurrency / LARGE_AT_ONCE,
      );
      const error = await slots.runExclusive(() => (fatal ? undefined : tryOne(photo)), weight);
      if (fatal) return;
      if (error) result.failed.push({ album: photo.album, name: photo.name, reason: explain(error) });
      try {
        onProgress?.(++tried, entries.length);
      } catch (cancelled) {
        fatal = cancelled;
      }
    }
  }
  await pMap(namesakes.values(), exportGroup, { concurrency });
  if (fatal) throw fatal;
  const gone = errorIfGone();
  for (const album of gone || stopped ? [] : albums)
    await folderOf(album).catch((error) => result.failed.push({ album, name: '', reason: explain(error) }));
  if (!gone) for (const folder of [...folders, dir]) await flushFolder(folder);
  stopped ??= gone;
  return stopped ? { ...result, stopped } : result;
}

function stoppedBy(cause: string, remedy: string): AlbumenError {
  const advice = `${remedy}, and export again: what was already written is not written twice.`;
  return new AlbumenError('file-unavailable', `The export stopped. ${cause}`, advice);
}
