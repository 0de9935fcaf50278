import { z } from 'zod';
import type { ArchivedFile, ArchiveSurvey } from '../../shared/archives.ts';
import type { Commit, Receipt } from '../../shared/library.ts';
import type { Photo, TrashReason, Version } from '../../shared/photo.ts';
import { ROLES } from '../../shared/roles.ts';
import type { PhotoRecord } from '../../store/core/records.ts';
import { LIMITS } from './limits.ts';

/** The furthest from the epoch that a Date can be, in seconds. */
const MAX_MTIME = 8.64e12;

export const id = z.string().min(1).max(LIMITS.idLength);
export const sha256 = z.string().regex(/^[0-9a-f]{64}$/);
const name = z.string().max(LIMITS.nameLength);
const count = z.int().nonnegative();

export const place = z.object({ album: name, name });
export const albumRequest = z.object({
  id: id.describe('The same id is carried out at most once'),
  from: name.nullable().describe('Null creates an album'),
  to: name.nullable().describe('Null removes one that was created'),
});
export const albumChange = albumRequest.extend({ ordinal: count.max(2 ** 31 - 2) });
export const trashReason = z.enum(['deleted', 'vanished', 'replaced', 'mismatched', 'degraded']);
export const pin = z.object({ phoneId: name, path: name, previewSha256: sha256, previewSize: count });

export const captureTime = z.object({
  takenAt: z.iso
    .datetime({ local: true, offset: true, error: 'Expected a time like 2023-10-06T19:25:15' })
    .max(40)
    .describe('Wall-clock time where it was taken: 2023-10-06T19:25:15'),
  takenOffset: z
    .string()
    .regex(/^(Z|[+-]([01]\d|2[0-3]):?[0-5]\d)$/, 'Expected an offset like +02:00')
    .nullable(),
});

const fileFacts = {
  // Clamped rather than refused: a file with a broken mtime must still be backed up and restored.
  mtime: z
    .int()
    .overwrite((seconds) => Math.min(Math.max(seconds, -MAX_MTIME), MAX_MTIME))
    .describe('Seconds since the epoch'),
  width: count.nullable(),
  height: count.nullable(),
  source: name.describe('The name of the phone it came from'),
};

const unapprovedState = z.enum(['waiting', 'declined']);

const version = z.object({
  id,
  state: z.enum(['current', 'previous', 'conflict', 'trashed', 'purged']),
  unapproved: z
    .object({ state: unapprovedState, editOf: id })
    .optional()
    .describe('Set for a stored edit that has replaced nothing. Its state is given as previous'),
  sha256,
  size: count,
  ...fileFacts,
  source: z.string(),
  createdAt: z.number(),
  damaged: z.boolean(),
  archived: z
    .object({ damaged: z.boolean() })
    .optional()
    .describe(
      'Set while its bytes are only in an archive. It is then given as damaged, since it is not stored',
    ),
  trash: z
    .object({ reason: trashReason, trashedAt: z.number(), expiresAt: z.number().nullable() })
    .nullable(),
  pins: z.array(pin),
});

export const photo = z.object({
  id,
  album: z.string(),
  name: z.string(),
  alsoIn: z
    .array(z.object({ album: z.string(), name: z.string() }))
    .readonly()
    .optional()
    .describe('Its further albums, with its name in each'),
  takenAt: z.string().describe('Wall-clock time where it was taken: 2023-10-06T19:25:15'),
  takenOffset: z.string().nullable(),
  versionId: id,
  versions: z.array(version),
  restores: count,
});

type SentPhoto = z.infer<typeof photo>;

/** The first clients know no `withdrawn`. Like it, `mismatched` says nothing of a version's content. */
export function sentReason(reason: TrashReason): z.infer<typeof trashReason> {
  return reason === 'withdrawn' ? 'mismatched' : reason;
}

/** The first clients refuse an answer with a state that they do not know, and ignore an unknown field. */
export function sentPhoto({ versions, ...rest }: Photo): SentPhoto {
  const sent = ({
    state,
    editOf = rest.versionId,
    archived,
    trash,
    ...others
  }: Version): z.infer<typeof version> => {
    const facts = {
      ...others,
      trash: trash && { ...trash, reason: sentReason(trash.reason) },
      ...(archived && { damaged: state !== 'purged', archived: { damaged: others.damaged } }),
    };
    return state === 'waiting' || state === 'declined'
      ? { ...facts, state: 'previous', unapproved: { state, editOf } }
      : { ...facts, state };
  };
  return { ...rest, versions: versions.map(sent) };
}

export function receivedPhoto({ versions, ...rest }: SentPhoto): Photo {
  const received = ({ unapproved, archived, ...facts }: z.infer<typeof version>): Version => ({
    ...facts,
    ...unapproved,
    ...(archived && { ...archived, archived: true }),
  });
  return { ...rest, versions: versions.map(received) };
}

export const commit = z.object({
  operationId: id.describe('The same id commits at most once, and always gets the same receipt'),
  destination: z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('photo'), ...place.shape, ...captureTime.shape }),
    z.object({
      kind: z.literal('version'),
      photoId: id,
      baseVersion: id.describe('If it is no longer current, the upload is kept as a conflict'),
      captured: captureTime.nullable(),
    }),
    // A kind of its own, which an older server refuses. It would ignore a flag, and make the edit current.
    z.object({
      kind: z.literal('edit'),
      photoId: id,
      baseVersion: id.describe('It stays current until the edit is approved'),
      captured: captureTime.nullable(),
      state: unapprovedState,
    }),
    z.object({ kind: z.literal('heal'), versionId: id }),
  ]),
  ...fileFacts,
  size: count.max(LIMITS.fileBytes),
  blocks: z
    .array(sha256)
    .min(1)
    .max(LIMITS.fileBytes / LIMITS.blockBytes)
    .describe('In order. An empty file has one empty block'),
}) satisfies z.ZodType<Commit>;

export const receipt = z.object({
  photo,
  versionId: id,
  originalChecksum: sha256.nullable().describe('The SHA-256 of the whole file, as it was stored'),
  conflict: z.boolean(),
});

export function sentReceipt({ checksum, ...rest }: Receipt): z.infer<typeof receipt> {
  return { ...rest, photo: sentPhoto(rest.photo), originalChecksum: checksum };
}

export function receivedReceipt({ originalChecksum, ...rest }: z.infer<typeof receipt>): Receipt {
  return { ...rest, photo: receivedPhoto(rest.photo), checksum: originalChecksum };
}

const time = z
  .int()
  .min(-MAX_MTIME * 1000)
  .max(MAX_MTIME * 1000);
const liveState = z.enum(['previous', 'conflict', 'waiting', 'declined']);

const versionRecord = z
  .object({
    id,
    state: z.enum(['current', ...liveState.options, 'trashed', 'purged']),
    baseId: id.nullable(),
    sha256: z.string().regex(/^([0-9a-f]{64}|sha1:[\w+/=]{1,64})$/),
    size: count.max(LIMITS.fileBytes),
    ...fileFacts,
    takenAt: name,
    takenOffset: name.nullable(),
    createdAt: time,
    damaged: z.boolean(),
    trashReason: z.enum([...trashReason.options, 'withdrawn']).nullable(),
    trashedAt: time.nullable(),
    returnsAs: liveState.nullable(),
    pins: z.array(pin).readonly(),
  })
  .refine(
    (each) =>
      [each.trashReason, each.trashedAt].every(
        (field) => (field !== null) === ['trashed', 'purged'].includes(each.state),
      ),
    'Only a trashed or purged version has a reason and a time for that, and it needs both',
  );

/** A photo as a library stores it, which is what a second copy is given. */
export const photoRecord = z
  .object({
    id,
    ...place.shape,
    alsoIn: z.array(place).min(1).readonly().optional(),
    versionId: id,
    restores: count.max(2 ** 31 - 1),
    separatedWith: id.nullable(),
    versions: z.array(versionRecord).readonly(),
  })
  .refine(
    ({ versionId, versions }) =>
      new Set(versions.map((each) => each.id)).size === versions.length &&
      versions.some((each) => each.id === versionId) &&
      versions.every((each) => each.state !== 'current' || each.id === versionId),
    'Its versions must differ in id and include version_id, and no other may be current',
  ) satisfies z.ZodType<PhotoRecord>;

export const membership = z.object({
  id: id.describe("The workspace's, which stamps and clients know the library by"),
  name: z.string(),
  user: z.string(),
  device: z.string(),
  role: z.enum(ROLES),
  used: count,
  quota: count.nullable(),
  waitingEdits: z.boolean().optional().describe('Whether a commit can be of the kind edit'),
  archives: z.boolean().optional().describe('Whether it can have archives'),
  albumTree: z
    .boolean()
    .optional()
    .describe('Whether a photo can be in several albums, and albums be changed'),
  keepsNotes: z.boolean().optional().describe('Whether it has the routes under /api/notes'),
  keepsSidecars: z.boolean().optional().describe('Whether it keeps sidecars out of its lists of photos'),
  takesCopies: z.boolean().optional().describe('Whether it can be a second copy of another library'),
});

export const archivedFile = z.object({
  archiveId: id,
  location: z.string().describe('On the server'),
  state: z.enum(['present', 'changed', 'missing', 'away']),
  hashedAt: z.number(),
  device: z.string().nullable(),
}) satisfies z.ZodType<ArchivedFile>;

export const archive = z.object({
  id,
  location: z.string().describe('On the server'),
  album: z.string().nullable(),
  here: z.boolean(),
  problem: z.string().nullable(),
  scannedAt: z.number().nullable(),
  verifiedAt: z.number().nullable(),
  complete: z.boolean(),
  files: z.object({ count, size: count }),
  notCovered: z.record(z.string(), count),
  vanished: count,
  altered: count,
});

export const archiveSurvey = z.object({
  archives: z.array(archive.extend({ unseen: count })),
  present: z.array(id).describe('Archived versions whose files are there as catalogued'),
  unseen: z.array(id).describe('Those whose files are away, or have changed since the last scan'),
  lost: z.array(id),
}) satisfies z.ZodType<ArchiveSurvey>;

export const health = z.object({
  commits: count,
  conflicts: count.describe('Commits that were kept as conflicts'),
  oldestCursor: z
    .object({ device: z.string(), behindMs: count })
    .nullable()
    .describe('The device that has gone longest without a change. Null if all are up to date'),
  orphanBytes: count.describe('Stored, but part of no version'),
  failedChecks: count.describe('Versions that failed an integrity check and have not been healed'),
});

export type Health = z.infer<typeof health>;

export const failure = z.object({
  code: z.enum(['misuse', 'stale', 'damaged', 'transient', 'library-unavailable', 'library-full']),
  message: z.string(),
  advice: z.string(),
});
