import type { AlbumChange } from '../../shared/library.ts';
import type { WorkspaceSettings } from '../core/records.ts';
import type { LogStore, MetadataStore } from '../core/stores.ts';
import { entriesFrom } from './entry.ts';

/** Some of the log's entries, summed up. */
export class Summary {
  /** For each photo, the position of its latest entry. */
  readonly photos = new Map<string, number>();
  readonly albumChanges = new Map<string, AlbumChange>();
  first = Infinity;
  last = -1;
  /** As of `last`. Undefined if there is no entry. */
  settings: WorkspaceSettings | undefined;
}

export interface Comparison {
  /** The entries whose change the database has. */
  known: Summary;
  /** The others: the database is behind the log. */
  unknown: Summary;
}

/** Sorts the log's entries from a position on. Those up to `logged` have been compared before. */
export async function compare(
  store: MetadataStore,
  log: LogStore,
  from: number,
  logged: number,
): Promise<Comparison> {
  const [known, unknown] = [new Summary(), new Summary()];
  for await (const entries of entriesFrom(log, from)) {
    // Asked after the entries were read: an entry is written only once its transaction is committed.
    await store.read(async (records) => {
      for (const { first, position, mark, settings, photos, albumChanges = [] } of entries) {
        const isKnown = position <= logged || (await records.change(position))?.mark === mark;
        const summary = isKnown ? known : unknown;
        summary.first = Math.min(summary.first, first);
        if (position > summary.last) Object.assign(summary, { last: position, settings });
        for (const change of albumChanges) summary.albumChanges.set(change.id, change);
        for (const { photo } of photos) {
          summary.photos.set(photo.id, Math.max(position, summary.photos.get(photo.id) ?? 0));
        }
      }
    });
  }
  return { known, unknown };
}
