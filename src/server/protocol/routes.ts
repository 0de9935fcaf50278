// The whole protocol. The server, its OpenAPI document and the client are all made from this table.

import { z } from 'zod';
import type { Role } from '../../shared/roles.ts';
import { MAX_RETENTION_DAYS } from '../../store/core/expiry.ts';
import { noteSchema } from '../../store/core/notes.ts';
import { LIMITS } from './limits.ts';
import * as schemas from './schemas.ts';

export interface Route {
  method: 'GET' | 'POST' | 'PUT' | 'DELETE';
  /** `{fields}` are taken from the input. The rest of it is the JSON body, or a GET's or DELETE's query. */
  path: string;
  /** The least that a token needs. */
  role: Role;
  summary: string;
  input: z.ZodObject;
  /** The media type of bytes that the request carries. */
  takes?: string;
  /** Its JSON lists the blocks of a file, and so may be far larger than any other. */
  listsBlocks?: true;
  /** Its JSON holds a text that may be as large as a block. */
  longText?: true;
  /** A schema, or the media type of bytes. */
  output: z.ZodType | string;
  /** May take minutes. Answers 202 while it goes on, and the same request is then sent again. */
  slow?: true;
}

const { id, sha256, photo, place, pin, trashReason } = schemas;
const nothing = z.object({});
const byId = z.object({ id });
const heldVersion = z.object({ versionId: id, sha256, size: z.int() });
const retention = z.object({ days: z.int().min(0).max(MAX_RETENTION_DAYS).nullable() });

export const ROUTES = {
  library: {
    method: 'GET',
    path: '/api/library',
    role: 'viewer',
    summary: 'The workspace that the token opens, and as whom',
    input: nothing,
    output: schemas.membership,
  },
  health: {
    method: 'GET',
    path: '/api/library/health',
    role: 'viewer',
    summary: 'Conflicts, the oldest cursor, orphan bytes and failed checks',
    input: nothing,
    output: schemas.health,
    slow: true,
  },
  changes: {
    method: 'GET',
    path: '/api/changes',
    role: 'viewer',
    summary: 'Photos changed since a cursor. With reset, the cursor was void and the feed starts over',
    input: z.object({
      cursor: z.string().max(LIMITS.nameLength).optional(),
      include: z.literal('archived').optional().describe('Also the photos that are only in an archive'),
      sidecars: z
        .literal('true')
        .optional()
        .describe('Also the records of sidecars, in `.sidecars/<photo id>`'),
    }),
    output: z.object({
      photos: z.array(photo),
      cursor: z.string(),
      more: z.boolean(),
      reset: z.boolean(),
      albumChanges: z
        .array(schemas.albumChange)
        .optional()
        .describe('On the last page: all of them, oldest first'),
    }),
  },
  missingBlocks: {
    method: 'POST',
    path: '/api/blocks/missing',
    role: 'editor',
    summary: 'Which of these blocks the workspace lacks',
    input: z.object({ blocks: z.array(sha256).max(LIMITS.listLength) }),
    output: z.object({ missing: z.array(sha256) }),
  },
  putBlock: {
    method: 'PUT',
    path: '/api/blocks/{sha256}',
    role: 'editor',
    summary: 'Upload a block. It waits a day for its commit',
    input: z.object({ sha256 }),
    takes: 'application/octet-stream',
    output: nothing,
  },
  commit: {
    method: 'POST',
    path: '/api/commits',
    role: 'editor',
    summary: 'Publish blocks as a photo or a version. Durable once answered',
    input: schemas.commit,
    listsBlocks: true,
    output: schemas.receipt,
    slow: true,
  },
  receipt: {
    method: 'GET',
    path: '/api/commits/{operation_id}',
    role: 'viewer',
    summary: 'What became of a commit: null if it did not go through',
    input: z.object({ operationId: id }),
    output: z.object({ receipt: schemas.receipt.nullable() }),
  },
  photo: {
    method: 'GET',
    path: '/api/photos/{id}',
    role: 'viewer',
    summary: 'A photo with all its versions, conflicts and pins',
    input: byId,
    output: photo,
  },
  move: {
    method: 'POST',
    path: '/api/photos/{id}/move',
    role: 'editor',
    summary: 'Move or rename a photo, if it is still where it was',
    input: z.object({ id, from: place, to: place }),
    output: nothing,
  },
  redate: {
    method: 'POST',
    path: '/api/photos/{id}/redate',
    role: 'editor',
    summary: 'Change when a photo was taken, if it still has the date that it had',
    input: z.object({ id, from: schemas.captureTime, to: schemas.captureTime }),
    output: nothing,
  },
  join: {
    method: 'POST',
    path: '/api/photos/{id}/join',
    role: 'editor',
    summary: 'Add a photo to one more album, under this name or else its own',
    input: z.object({ id, ...place.partial({ name: true }).shape }),
    output: nothing,
  },
  leave: {
    method: 'POST',
    path: '/api/photos/{id}/leave',
    role: 'editor',
    summary: 'Take a photo out of these albums, unless no other holds it',
    input: z.object({ id, albums: z.array(place.shape.album).max(LIMITS.listLength) }),
    output: z.object({ left: z.boolean() }),
  },
  changeAlbum: {
    method: 'POST',
    path: '/api/albums/changes',
    role: 'editor',
    summary: 'Create an album, or rename, move or remove one with its subalbums',
    input: schemas.albumRequest,
    output: nothing,
    slow: true,
  },
  trash: {
    method: 'DELETE',
    path: '/api/photos/{id}',
    role: 'editor',
    summary: 'Send a photo to the trash, provided that version_id, if given, is current',
    input: z.object({ id, versionId: id.optional(), reason: trashReason.default('deleted') }),
    output: nothing,
  },
  restore: {
    method: 'POST',
    path: '/api/photos/{id}/restore',
    role: 'editor',
    summary: 'Bring a photo back from the trash',
    input: byId,
    output: photo,
    slow: true,
  },
  content: {
    method: 'GET',
    path: '/api/versions/{id}/content',
    role: 'viewer',
    summary: "A version's bytes, or one Range of them. Each block is checked before it is sent",
    input: byId,
    output: 'application/octet-stream',
  },
  thumbnail: {
    method: 'GET',
    path: '/api/versions/{id}/thumbnail',
    role: 'viewer',
    summary: 'An upright picture of a version. Empty (204) where there is no decoder',
    input: z.object({ id, edge: z.coerce.number().int().min(16).max(2048).default(512) }),
    output: 'image/jpeg',
  },
  verify: {
    method: 'POST',
    path: '/api/versions/{id}/verify',
    role: 'viewer',
    summary: 'Reread a version on the server. Fails if it is damaged',
    input: byId,
    output: nothing,
    slow: true,
  },
  pin: {
    method: 'POST',
    path: '/api/versions/{id}/pin',
    role: 'editor',
    summary: 'Record that a phone holds only a preview. With live, the version must be current and sound',
    input: z.object({ id, pin, live: z.boolean() }),
    output: nothing,
  },
  protect: {
    method: 'POST',
    path: '/api/versions/{id}/protect',
    role: 'editor',
    summary: 'Make sure that Albums/ does not share its file, before its only other copy goes',
    input: byId,
    output: nothing,
    slow: true,
  },
  protectLater: {
    method: 'POST',
    path: '/api/library/protection',
    role: 'editor',
    summary: 'Say that these versions have left a phone, so that Albums/ stops sharing their files',
    input: z.object({ versionIds: z.array(id).max(LIMITS.listLength) }),
    output: nothing,
  },
  protectionRoom: {
    method: 'GET',
    path: '/api/library/protection',
    role: 'viewer',
    summary: 'Bytes free for separate copies in Albums/, and bytes that wait for one: null if none are made',
    input: nothing,
    output: z.object({ room: z.object({ free: z.int(), pending: z.int() }).nullable() }),
  },
  unpin: {
    method: 'POST',
    path: '/api/versions/{id}/unpin',
    role: 'editor',
    summary: 'Drop a pin',
    input: z.object({ id, pin: pin.pick({ phoneId: true, previewSha256: true }) }),
    output: nothing,
  },
  retire: {
    method: 'POST',
    path: '/api/versions/{id}/retire',
    role: 'editor',
    summary: 'Send a previous or conflicting version to the trash',
    input: z.object({ id, reason: trashReason }),
    output: nothing,
  },
  discard: {
    method: 'POST',
    path: '/api/versions/{id}/discard',
    role: 'editor',
    summary: 'Trash an upload whose checksum did not match, and go back to its base',
    input: byId,
    output: nothing,
  },
  promote: {
    method: 'POST',
    path: '/api/versions/{id}/promote',
    role: 'editor',
    summary: "Make a version current, provided that head_id is still its photo's",
    input: z.object({ id, headId: id }),
    output: photo,
    slow: true,
  },
  approve: {
    method: 'POST',
    path: '/api/versions/{id}/approve',
    role: 'editor',
    summary: 'Make an unapproved edit current and trash its base. If that is not current, make it a conflict',
    input: byId,
    output: photo,
    slow: true,
  },
  setDeclined: {
    method: 'PUT',
    path: '/api/versions/{id}/declined',
    role: 'editor',
    summary: 'Stop asking about an unapproved edit, or ask again',
    input: z.object({ id, declined: z.boolean() }),
    output: nothing,
  },
  separate: {
    method: 'POST',
    path: '/api/versions/{id}/separate',
    role: 'editor',
    summary: 'Make a version a photo of its own',
    input: byId,
    output: photo,
    slow: true,
  },
  purge: {
    method: 'POST',
    path: '/api/trash/purge',
    role: 'owner',
    summary: 'Delete for good those of these versions that are in the trash and not pinned',
    input: z.object({ versionIds: z.array(id).max(LIMITS.listLength) }),
    output: z.object({ purged: z.int(), spared: z.int(), freed: z.int() }),
    slow: true,
  },
  notes: {
    method: 'GET',
    path: '/api/notes',
    role: 'viewer',
    summary: "The small texts that clients keep here, such as each phone's links",
    input: nothing,
    output: z.object({ notes: z.array(noteSchema) }),
  },
  putNote: {
    method: 'PUT',
    path: '/api/notes/{key}',
    role: 'editor',
    summary: 'Keep a note, unless the one with its key is as new or newer',
    // Commas and brackets in a string would count against the limit on values.
    input: noteSchema.omit({ text: true }).extend({ base64: z.string().describe('The text, in UTF-8') }),
    longText: true,
    output: nothing,
  },
  retention: {
    method: 'GET',
    path: '/api/trash/retention',
    role: 'viewer',
    summary: 'For how many days the trash keeps things: null until it is emptied',
    input: nothing,
    output: retention,
  },
  setRetention: {
    method: 'PUT',
    path: '/api/trash/retention',
    role: 'owner',
    summary: 'Set for how many days the trash keeps things',
    input: retention,
    output: nothing,
    slow: true,
  },
  cleanUp: {
    method: 'POST',
    path: '/api/library/cleanup',
    role: 'editor',
    summary: 'Purge what has expired, and reclaim what has waited out the grace period',
    input: nothing,
    output: nothing,
    slow: true,
  },
  surveyCopy: {
    method: 'POST',
    path: '/api/copy/survey',
    role: 'owner',
    summary:
      "As a second copy: which bytes of another library's photos it has. With thorough, it rehashes them",
    input: z.object({ photos: z.array(schemas.photoRecord).max(LIMITS.pagePhotos), thorough: z.boolean() }),
    output: z.object({
      surveys: z.array(
        z.object({ held: z.array(heldVersion), lacking: z.array(id), isCurrent: z.boolean() }),
      ),
    }),
    slow: true,
  },
  copyPhoto: {
    method: 'POST',
    path: '/api/copy/photos',
    role: 'owner',
    summary:
      "As a second copy: take another library's photo under its own ids, with the blocks that were sent",
    input: z.object({
      photo: schemas.photoRecord,
      sent: z.array(z.object({ versionId: id, blocks: schemas.commit.shape.blocks })),
    }),
    listsBlocks: true,
    output: z.object({
      recorded: z.boolean().describe('False if that would have lost something that it holds'),
      held: z.array(heldVersion).describe('The versions whose bytes it now has'),
    }),
    slow: true,
  },
  copyAlbumChanges: {
    method: 'POST',
    path: '/api/copy/album-changes',
    role: 'owner',
    summary: "As a second copy: record another library's changes to albums",
    input: z.object({ changes: z.array(schemas.albumChange).max(LIMITS.listLength) }),
    output: nothing,
  },
  archives: {
    method: 'GET',
    path: '/api/archives',
    role: 'viewer',
    summary: 'The archives, as of their last scans',
    input: nothing,
    output: z.object({ archives: z.array(schemas.archive) }),
  },
  archiveSurvey: {
    method: 'GET',
    path: '/api/archives/survey',
    role: 'viewer',
    summary: 'A fresh look at the archives, and at the versions that are only there',
    input: nothing,
    output: schemas.archiveSurvey,
    slow: true,
  },
  archivedFiles: {
    method: 'POST',
    path: '/api/archives/files',
    role: 'viewer',
    summary: 'For each of these hashes, the files that archives have',
    input: z.object({ sha256s: z.array(sha256).max(LIMITS.listLength) }),
    output: z.object({ files: z.array(z.array(schemas.archivedFile)) }),
    slow: true,
  },
  contents: {
    method: 'POST',
    path: '/api/copy/contents',
    role: 'viewer',
    summary:
      'The versions whose bytes are in storage at their size: those with these hashes, or a page of all',
    input: z.object({ sha256s: z.array(sha256).max(LIMITS.listLength).optional(), after: id.optional() }),
    output: z.object({ versions: z.array(z.object({ versionId: id, sha256 })), next: id.nullable() }),
    slow: true,
  },
} as const satisfies Record<string, Route>;

export type RouteName = keyof typeof ROUTES;
export type Input<Name extends RouteName> = z.output<(typeof ROUTES)[Name]['input']>;
export type Output<Name extends RouteName> = z.output<(typeof ROUTES)[Name]['output']>;

/** Needs no token, so that a client can tell what it is talking to before it sends one. */
export const ABOUT_PATH = '/api/albumen';
export const about = z.object({ product: z.literal('albumen'), protocol: z.int() });

export const PATH_FIELD = /\{(\w+)\}/g;

export function hasBody({ method }: Route): boolean {
  return method === 'POST' || method === 'PUT';
}
