import { z } from 'zod';
import type { Coverage } from '../../../shared/coverage.ts';
import type { PlannedAction, Warning } from '../../../shared/plan.ts';
import { sentenceOf } from '../../../shared/reasons.ts';
import type { AssetStore } from '../../db/assets.ts';
import type { Asset } from '../../db/schema.ts';
import { showsOverMtp } from '../asset.ts';
import type { Catalogue } from '../catalogue.ts';
import { sealedStampOf } from '../marking.ts';
import { previewNameOf } from '../names.ts';
import { folderOf, isWithin, volumeOf } from '../paths.ts';
import { type ScannedFile, type Snapshots, unchangedContentOf } from '../plan/snapshot.ts';

const knownFile = z.object({
  path: z.string(),
  size: z.number(),
  /** Only where it has been seen in a listing. */
  mtime: z.number().optional(),
  /** Of the original that it is or stands for. Null for a file that was not hashed. */
  identity: z.string().nullable(),
  preview: z.boolean(),
  /** Of a preview's own bytes, by which the quarantine knows it. */
  sha256: z.string().optional(),
  /** Why it was not backed up, where a sync would not do it. */
  gap: z.enum(['unlinked', 'hidden', 'unreadable', 'converted', 'left-out']).optional(),
  /** ADB saw it, in a folder that MTP does not show. */
  onlyOverAdb: z.boolean().optional(),
});

/** A file on a phone. */
export type KnownFile = z.infer<typeof knownFile>;

/**
 * What a plan saw on a phone, kept for when it is unplugged. The index already knows most files, and goes
 * on learning from runs, so only the differences from it are kept.
 */
export const lookSchema = z.object({
  format: z.literal(1),
  at: z.number(),
  overMtp: z.boolean().optional(),
  /** Why some of the phone's files may not have been seen. The first release did not look at them all. */
  doubts: z.array(z.string()).default(['Only its linked albums were looked at.']),
  /** `file` is null for one that is gone. `was` is what the index said of the path then. */
  differences: z.array(z.object({ path: z.string(), was: z.string(), file: knownFile.nullable() })),
  actions: z.number().default(0),
  replacements: z.number(),
  deletions: z.number(),
});

export type Look = z.infer<typeof lookSchema>;

/** A look, with every file that it saw. */
export interface FreshLook {
  look: Look;
  files: KnownFile[];
}

interface Planned {
  coverage: Coverage;
  actions: readonly Pick<PlannedAction, 'kind'>[];
  warnings: readonly Warning[];
}

export function lookOf(
  assets: AssetStore,
  snapshots: Snapshots,
  planned: Planned,
  earlier?: Look,
): FreshLook {
  const { phone, index, library, now } = snapshots;
  const { coverage, actions, warnings } = planned;
  const gaps = new Map(coverage.gaps.map((gap) => [gap.path, gap]));
  const files: KnownFile[] = [];
  const changed = new Map<string, KnownFile | null>();

  function add(scanned: ScannedFile): void {
    const { file, fingerprint, waiting } = scanned;
    const { path, size, mtime } = file;
    const unchanged = unchangedContentOf(scanned);
    if (unchanged) {
      const { identity, sha256 } = unchanged;
      files.push({ path, size, mtime, identity, preview: identity !== sha256 });
      return;
    }
    const stamp = fingerprint ? sealedStampOf(fingerprint.marking) : undefined;
    const identity = stamp?.hash ?? fingerprint?.sha256 ?? null;
    const known: KnownFile = { path, size, mtime, identity, preview: stamp !== undefined };
    files.push(known);
    const kind = gaps.get(path)?.kind;
    if (kind && waiting?.code === 'may-be-converted') known.gap = 'converted';
    else if (kind === 'unlinked' || kind === 'hidden' || kind === 'unreadable') known.gap = kind;
    else if (index.exclusions.hasFile(file)) known.gap = 'left-out';
    if (stamp) known.sha256 = fingerprint?.sha256;
    changed.set(path, known);
  }
  for (const album of phone.albums) album.files.forEach(add);
  phone.outside?.files.forEach(add);
  for (const { kind, path, size } of coverage.gaps) {
    if (kind !== 'unreadable' || changed.has(path)) continue;
    const known: KnownFile = { path, size, identity: null, preview: false, gap: kind };
    files.push(known);
    changed.set(path, known);
  }

  const shown = new Set(phone.overMtp ? files.map(({ path }) => folderOf(path)) : []);
  const mayBeHidden = (path: string): boolean => phone.overMtp === true && !shown.has(folderOf(path));
  for (const { path, file } of earlier?.differences ?? []) {
    if (!file || !mayBeHidden(path) || (earlier?.overMtp && !file.onlyOverAdb)) continue;
    const known = { ...file, onlyOverAdb: true };
    files.push(known);
    changed.set(path, known);
  }

  const unlisted = coverage.gaps.filter(({ kind }) => kind === 'unlisted');
  for (const asset of index.assets) {
    if (changed.has(asset.path)) continue;
    const folder = folderOf(asset.path);
    const unseen = unlisted.some(({ path }) => isWithin(folder, path) || volumeOf(folder) === path);
    if (unseen || (mayBeHidden(asset.path) && !showsOverMtp(library, asset))) files.push(fileOf(asset));
    else changed.set(asset.path, null);
  }

  const paths = [...changed.keys()].flatMap((path) => [path, previewNameOf(path) ?? path]);
  const indexed = byPath(assets.among(phone.id, paths));
  const freed = freedOn(snapshots.library, phone.id);
  const differences: Look['differences'] = [];
  for (const [path, file] of changed) {
    const known = indexed.get(path);
    const agrees = file ? known?.identity === file.identity && known.preview === file.preview : !known;
    if (!agrees || file?.gap) differences.push({ path, was: indexedAt(indexed, path, freed), file });
  }

  const doubts = [
    ...unlisted.map(({ path, because }) => {
      const why = because ? sentenceOf(because) : 'It cannot be read.';
      return path === '.' ? why : `${path}: ${why}`;
    }),
    ...warnings.filter(({ kind }) => kind === 'mass-disappearance').map(({ message }) => message),
  ];
  const count = (kind: string): number => actions.filter((action) => action.kind === kind).length;
  const counts = { actions: actions.length, replacements: count('replace'), deletions: count('trash') };
  return {
    look: { format: 1, at: now, overMtp: phone.overMtp || undefined, doubts, differences, ...counts },
    files,
  };
}

/** The phone's files as best known: the index's, corrected by the look wherever no run has come since. */
export function filesOf(assets: Asset[], look: Look | undefined, freed?: Freed): KnownFile[] {
  const indexed = byPath(assets);
  const files = new Map(indexed);
  for (const { path, was, file } of look?.differences ?? []) {
    if (indexedAt(indexed, path, freed) !== was) continue;
    if (file) files.set(path, file);
    else files.delete(path);
  }
  return [...files.values()];
}

/** The identities of the raw files that left a path, and left nothing. */
type Freed = (path: string) => string[];

export function freedOn(library: Catalogue, phoneId: string): Freed {
  return (path) => library.freedAt(phoneId, path).map(({ version }) => version.sha256);
}

/** Changes when a run deals with the path, even if that leaves a poster under another name, or nothing. */
function indexedAt(indexed: Map<string, KnownFile>, path: string, freed?: Freed): string {
  const identities = [path, previewNameOf(path) ?? path].map((each) => indexed.get(each)?.identity ?? '');
  return identities.concat(freed?.(path) ?? []).join();
}

function fileOf({ path, size, identity, previewSha256 }: Asset): KnownFile {
  return { path, size, identity, preview: previewSha256 !== null, sha256: previewSha256 ?? undefined };
}

function byPath(assets: Asset[]): Map<string, KnownFile> {
  return new Map(assets.map((asset) => [asset.path, fileOf(asset)]));
}
