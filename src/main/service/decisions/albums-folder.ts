import { unwatchFile, watchFile } from 'node:fs';
import type { FolderReport } from '../../../shared/albums-folder.ts';
import { explain, misuse } from '../../../shared/errors.ts';
import { mediaKindOf } from '../../../shared/media-kind.ts';
import type { IntakeOptions } from '../../sync/albums-folder/intake.ts';
import type { Engine } from '../../sync/engine.ts';
import type { Desktop } from '../desktop.ts';
import type { Core } from '../part.ts';
import type { Phones } from '../phones.ts';

type Parts = Core & { phones: Phones };

const WATCH_INTERVAL_MS = 1500;
const watched = new WeakMap<Engine, Set<string>>();

/** Stores what was saved under `Albums/`, and tells the fronts if that changed anything. */
export async function takeIn(
  { events }: Core,
  engine: Engine,
  options: IntakeOptions,
): Promise<FolderReport> {
  const report = await engine.albumsFolder.takeIn(options);
  if (report.done.length > 0) events.libraryChanged();
  return report;
}

/** The same for the window, whose phones may mend an original that a save has damaged. */
export async function takeInWithPhones(parts: Parts, options: IntakeOptions = {}): Promise<FolderReport> {
  const withPhones: IntakeOptions['withPhones'] = async (work) => work(await parts.phones.openAll());
  return takeIn(parts, await parts.session.engine(), { ...options, withPhones });
}

/** Opens a photo's file once a save cannot harm its original, and stores each save until the library closes. */
export async function openInEditor(service: Parts & { desktop(): Desktop }, photoId: string): Promise<void> {
  const { session, events, log } = service;
  const engine = await session.engine();
  const { library } = engine;
  const { versionId } = await engine.photo(photoId);
  if (!library.albumsFolder)
    throw misuse('This library has no Albums folder to edit in.', 'Export the photo instead.');
  await library.protect?.(versionId);
  const path = await library.albumsFolder.fileToEdit(photoId);
  // The system would run a file whose name says that it is a program.
  if (!mediaKindOf(path))
    throw misuse('Its name does not say that it is a photo or a video.', 'Export it instead.');
  await service.desktop().openFile(path);

  const onSave = (): void =>
    void takeInWithPhones(service).catch((error: unknown) =>
      log.write('warn', 'Albums folder:', explain(error)),
    );
  const paths = watched.get(engine) ?? new Set();
  if (paths.size === 0) {
    watched.set(engine, paths);
    events.once('libraryClosing', () => {
      for (const each of paths) unwatchFile(each);
    });
  }
  if (!paths.has(path)) watchFile(path, { interval: WATCH_INTERVAL_MS, persistent: false }, onSave);
  paths.add(path);
}
