import { z } from 'zod';
import type { AlbumSummary } from '../../../shared/phone.ts';
import type { Entry } from '../../../shared/plan.ts';
import type { Asset } from '../../db/schema.ts';
import type { Engine, Plan } from '../../sync/engine.ts';
import { previewNameOf } from '../../sync/names.ts';
import { folderOf } from '../../sync/paths.ts';

const knownFile = z.object({
  path: z.string(),
  size: z.number(),
  /** Of the original that it is or stands for. Null for content that the library did not have. */
  identity: z.string().nullable(),
  preview: z.boolean(),
});

/** A file on a phone. */
export type KnownFile = z.infer<typeof knownFile>;

/**
 * What a plan saw on a phone, kept for when it is unplugged. The index already knows most files, and goes
 * on learning from the command line's runs, so only the differences from it are kept.
 */
export const snapshotSchema = z.object({
  format: z.literal(1),
  at: z.number(),
  /** The linked albums that were read in full, with nothing in doubt. */
  checked: z.array(z.string()),
  albums: z.array(z.object({ path: z.string(), count: z.number(), size: z.number() })),
  /** `file` is null for one that is gone. `was` is what the index said of the path then. */
  differences: z.array(z.object({ path: z.string(), was: z.string(), file: knownFile.nullable() })),
  replacements: z.number(),
  deletions: z.number(),
});

export type Snapshot = z.infer<typeof snapshotSchema>;

export interface SnapshotInput {
  plan: Plan;
  at: number;
  linked: string[];
  albums: Pick<AlbumSummary, 'path' | 'count' | 'size'>[];
  assets: Asset[];
  copy: Engine['copy'];
}

export function snapshotOf({ plan, at, linked, albums, assets, copy }: SnapshotInput): Snapshot {
  const warned = (kind: string): Set<string | undefined> =>
    new Set(plan.warnings.filter((warning) => warning.kind === kind).map(({ album }) => album));
  const unlisted = warned('unlisted');
  const emptied = warned('mass-disappearance');
  const listed = new Set(linked.filter((album) => !unlisted.has(album)));

  function fileOf({ id: path, size, difference, state, versionId }: Entry): KnownFile {
    const known =
      versionId !== null && (difference === 'both' || state === 'uploaded' || state === 'orphaned');
    const identity = (known && copy(versionId)?.version.sha256) || null;
    return { path, size, identity, preview: state === 'preview' || state === 'orphaned' };
  }

  const indexed = byPath(assets);
  const unseen = new Set(indexed.keys());
  const differences: Snapshot['differences'] = [];
  for (const file of plan.entries.filter((entry) => entry.file).map(fileOf)) {
    const known = indexed.get(file.path);
    unseen.delete(file.path);
    if (known?.identity === file.identity && known.preview === file.preview) continue;
    differences.push({ path: file.path, was: indexedAt(indexed, file.path), file });
  }
  for (const path of unseen) {
    if (listed.has(folderOf(path))) differences.push({ path, was: indexedAt(indexed, path), file: null });
  }

  const count = (kind: string): number => plan.actions.filter((action) => action.kind === kind).length;
  return {
    format: 1,
    at,
    checked: [...listed].filter((album) => !emptied.has(album)),
    albums: albums.map(({ path, count, size }) => ({ path, count, size })),
    differences,
    replacements: count('replace'),
    deletions: count('trash'),
  };
}

/** The phone's files as best known: the index's, corrected by the snapshot wherever no run has come since. */
export function filesOf(assets: Asset[], snapshot: Snapshot | undefined): KnownFile[] {
  const indexed = byPath(assets);
  const files = new Map(indexed);
  for (const { path, was, file } of snapshot?.differences ?? []) {
    if (indexedAt(indexed, path) !== was) continue;
    if (file) files.set(path, file);
    else files.delete(path);
  }
  return [...files.values()];
}

/** Changes when a run deals with the path, even if that leaves a poster under another name. */
function indexedAt(indexed: Map<string, KnownFile>, path: string): string {
  return [path, previewNameOf(path) ?? path].map((each) => indexed.get(each)?.identity ?? '').join();
}

function byPath(assets: Asset[]): Map<string, KnownFile> {
  return new Map(
    assets.map(({ path, size, identity, previewSha256 }) => [
      path,
      { path, size, identity, preview: previewSha256 !== null },
    ]),
  );
}
