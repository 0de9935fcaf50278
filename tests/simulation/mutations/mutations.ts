// Each breaks one safety rule in memory, as a module loads. The files in src/ are never changed.

import { MTP_MUTATIONS } from './over-mtp.ts';

export interface Mutation {
  rule: number;
  breach: string;
  /** Under src/, with text that occurs there once, and what takes its place. */
  edits: [file: string, text: string, replacement: string][];
  overMtp?: boolean;
}

const SYNC = 'main/sync';
const INVALIDATION = 'main/db/invalidation.ts';
const SENDS_STAMPED: Mutation['edits'][0] = [`${SYNC}/apply/send.ts`, 'marking && !allowsStamp', 'false'];

export const MUTATIONS: Mutation[] = [
  {
    rule: 1,
    breach: 'The index, not the stamp, gives a file its role',
    edits: [
      [`${SYNC}/plan/classify.ts`, 'sealed && (registered ||', 'sealed && (registered || false &&'],
      [`${SYNC}/plan/classify.ts`, 'marking && (stampNamesAsset || hasOnlyOriginal || !copy)', 'false'],
      SENDS_STAMPED,
    ],
  },
  { rule: 1, breach: 'Stamps are not read on upload', edits: [SENDS_STAMPED] },
  {
    rule: 2,
    breach: 'Changed content where a preview was is not held',
    edits: [[`${SYNC}/plan/classify.ts`, 'former && former.identity !== sha256', 'false']],
  },
  {
    rule: 2,
    breach: 'A degraded edit is offered as a version',
    edits: [[`${SYNC}/plan/original.ts`, 'if (comparison.degraded)', 'if (false)']],
  },
  {
    rule: 2,
    breach: 'A different picture under an old name is offered as a version',
    edits: [[`${SYNC}/plan/original.ts`, "if (comparison.relation === 'unrelated')", 'if (false)']],
  },
  {
    rule: 3,
    breach: 'A file is passed over although its listing has changed',
    edits: [[`${SYNC}/scan/unchanged.ts`, '!isSame({ size, mtime, ctime }, scanned.file)', 'false']],
  },
  {
    rule: 3,
    breach: 'The hash cache ignores ctime',
    edits: [[`${SYNC}/scan/same-file.ts`, ' && a.ctime === b.ctime', '']],
  },
  {
    rule: 3,
    breach: 'Offload removes whatever is at the path',
    edits: [
      [
        `${SYNC}/actions/offload.ts`,
        '{ path, sha256: identity,',
        '{ path, sha256: (await context.phone.hash([path])).get(path) ?? identity,',
      ],
    ],
  },
  {
    rule: 3,
    breach: 'A held file is overwritten without being saved',
    edits: [[`${SYNC}/decisions/quarantine.ts`, 'rescue: true', 'rescue: false']],
  },
  {
    rule: 3,
    breach: 'A raw file goes whatever is at its path',
    edits: [
      [
        `${SYNC}/apply/journal.ts`,
        'phone.remove({ path, sha256 }, twin)',
        'phone.remove({ path, sha256: (await phone.hash([path])).get(path) ?? sha256 }, twin)',
      ],
    ],
  },
  {
    rule: 3,
    breach: 'A raw file goes whatever has become of its twin',
    edits: [
      [
        `${SYNC}/apply/journal.ts`,
        'phone.remove({ path, sha256 }, twin)',
        'phone.remove({ path, sha256 }, { ...twin, sha256: (await phone.hash([twin.path])).get(twin.path) ?? sha256 })',
      ],
    ],
  },
  {
    rule: 4,
    breach: 'A file is passed over although its photo has changed in the library',
    edits: [
      [INVALIDATION, "photos: ['delete from unchanged_files where photo_id = ROW.id;']", 'photos: []'],
      [INVALIDATION, "versions: [withIdentity('ROW.sha256')]", 'versions: []'],
      [INVALIDATION, 'pins: [AT_PATH]', 'pins: []'],
    ],
  },
  {
    rule: 4,
    breach: 'Offload trusts the record, and reads nothing back',
    edits: [[`${SYNC}/apply/previews.ts`, 'borrowWhole(library, version,', 'library.borrow(version.id,']],
  },
  {
    rule: 4,
    breach: 'Offload trusts a second copy, and reads nothing back from it',
    edits: [[`${SYNC}/copies/before-freeing.ts`, 'await isWholeIn(copy).catch(unlessAway)', 'true']],
  },
  {
    rule: 4,
    breach: 'A second copy on the library’s own disk counts',
    edits: [
      [`${SYNC}/copies/before-freeing.ts`, 'entry.sameDiskAs === null', 'true'],
      [`${SYNC}/status/places.ts`, ' && sameDiskAs === null', ''],
    ],
  },
  {
    rule: 4,
    breach: 'A raw file leaves nothing, and is not read back',
    edits: [
      [`${SYNC}/actions/leave-twin.ts`, 'await readBack(library, version);', ''],
      [`${SYNC}/actions/leave-twin.ts`, 'await requirePlaces(context, holders, { ...copy, version });', ''],
    ],
  },
  {
    rule: 4,
    breach: 'A raw file leaves nothing, and has no second copy',
    edits: [
      [`${SYNC}/actions/leave-twin.ts`, 'await copyFirst(context, copy.photo.id)', '[]'],
      [`${SYNC}/actions/leave-twin.ts`, 'await requirePlaces(context, holders, { ...copy, version });', ''],
    ],
  },
  {
    rule: 5,
    breach: 'A new file overwrites its namesake',
    edits: [
      [
        `${SYNC}/apply/journal.ts`,
        'size, mtime, replaces });',
        'size, mtime, replaces: replaces ?? [...await phone.hash([path])].map(([path, sha256]) => ({ path, sha256 }))[0] });',
      ],
      [`${SYNC}/plan/downloads.ts`, '!lookup.isTaken(path) && !lookup.assetAt(path) && ', ''],
    ],
  },
  {
    rule: 5,
    breach: 'Writes are not journalled beforehand',
    edits: [[`${SYNC}/apply/journal.ts`, 'index.durably(() => index.journal.put(swap));', '']],
  },
  {
    rule: 5,
    breach: 'An original beside its own preview blocks the restore',
    edits: [[`${SYNC}/plan/restore.ts`, 'lookup.isTaken(path) && !originalPresent', 'lookup.isTaken(path)']],
  },
  {
    rule: 5,
    breach: 'A preview is taken back without a check of its original',
    edits: [
      [
        `${SYNC}/apply/journal.ts`,
        'placed && !(await phone.remove(newFileOf(swap), replaces))',
        // The last call changes nothing, and has the oracle look.
        'placed && !(await phone.remove(newFileOf(swap), replaces)) && (await phone.delete(asset.path), await phone.remove(newFileOf(swap), replaces))',
      ],
    ],
  },
  {
    rule: 5,
    breach: 'The removal of a raw file is undone while it may still be running',
    edits: [
      [
        `${SYNC}/apply/journal.ts`,
        'if (replaces?.twin) await phone.remove(',
        'if (false) await phone.remove(',
      ],
    ],
  },
  {
    rule: 5,
    breach: 'An interrupted removal ends the pin of a raw file that has gone',
    edits: [[`${SYNC}/apply/journal.ts`, 'if (oldFileStays) await endEmptyPin', 'await endEmptyPin']],
  },
  {
    rule: 6,
    breach: 'A mismatched checksum counts as matched',
    edits: [[`${SYNC}/apply/confirm.ts`, "if (checksum === 'mismatched')", 'if (false)']],
  },
  {
    rule: 6,
    breach: 'A checksum that is not reported counts as matched',
    edits: [[`${SYNC}/apply/confirm.ts`, 'await readBack(library, { id: version.id, sha256 });', '']],
  },
  {
    rule: 7,
    breach: 'Each retry has a new operation id',
    edits: [
      [
        `${SYNC}/apply/send.ts`,
        'staged.commit(request)',
        'staged.commit({ ...request, operationId: sources.newId() })',
      ],
      // A second guard, which alone would refuse nearly every such retry.
      ['store/core/commit.ts', 'if (spent) throw', 'if (false) throw'],
    ],
  },
  {
    rule: 7,
    breach: 'Retries are unbounded',
    edits: [[`${SYNC}/failures.ts`, 'RETRIES = 2', 'RETRIES = Infinity']],
  },
  {
    rule: 8,
    breach: 'An album that lists nothing is believed',
    edits: [[`${SYNC}/plan/mass-missing.ts`, 'missing > 0 &&', 'false &&']],
  },
  {
    rule: 9,
    breach: 'Deleting needs no approval',
    edits: [[`${SYNC}/action.ts`, " || kind === 'trash';", ';']],
  },
  {
    rule: 9,
    breach: 'A photo that another file stands on is offered for the trash',
    edits: [
      [`${SYNC}/plan/vanished.ts`, ' && !isNeeded(lookup, copy)', ''],
      [`${SYNC}/plan/vanished.ts`, 'lookup.isPresent(asset.identity)', 'false'],
      [`${SYNC}/plan/vanished.ts`, '!lookup.standsIn(album, photo)', 'true'],
    ],
  },
  {
    rule: 9,
    breach: 'What was deleted in the library is uploaded again',
    edits: [
      [`${SYNC}/plan/original.ts`, 'if (copy) return heldAsDeleted(', 'if (false) return heldAsDeleted('],
      [`${SYNC}/actions/upload.ts`, 'copy && !deliberate', 'false'],
    ],
  },
  {
    rule: 9,
    breach: 'A raw file that another computer freed counts as deleted',
    edits: [
      [`${SYNC}/plan/vanished.ts`, 'lookup.freedAt(asset.path, asset.identity)', 'false'],
      [`${SYNC}/plan/vanished.ts`, 'pins.length > 0 || ', ''],
    ],
  },
  {
    rule: 9,
    breach: 'A mirror brings back a raw file that was freed',
    edits: [[`${SYNC}/plan/downloads.ts`, ' || pins.some((pin) => pin.phoneId === phone.id)', '']],
  },
  {
    rule: 10,
    breach: 'A pin ends though its preview is in the gallery’s bin',
    edits: [[`${SYNC}/pins.ts`, 'listAll({ everything: true })', 'listAll()']],
  },
  {
    rule: 10,
    breach: 'Pinned versions are purged',
    edits: [
      ['store/core/rules.ts', "state !== 'trashed' || pins.length > 0", "state !== 'trashed'"],
      [`${SYNC}/decisions/trash.ts`, "item.lastCopy ? 'lastCopies' : 'going'", "'going'"],
    ],
  },
  {
    rule: 10,
    breach: 'A raw file leaves nothing, and is not pinned',
    edits: [[`${SYNC}/apply/journal.ts`, 'await library.pin(versionId, pin, { live: true });', '']],
  },
  {
    rule: 10,
    breach: 'An empty pin ends for want of a preview',
    edits: [['main/db/coverage.ts', 'gt(pins.previewSize, 0),', '']],
  },
  {
    rule: 11,
    breach: 'A settled file is passed over whatever the plan is for',
    edits: [
      [`${SYNC}/scan/snapshots.ts`, "isPreview ? request.goal !== 'restore' : !freeing.has(album)", 'true'],
    ],
  },
  {
    rule: 11,
    breach: 'Unticked actions run too',
    edits: [
      [
        `${SYNC}/apply/review.ts`,
        'accepted.has(action.id)',
        '!action.needsApproval || accepted.has(action.id)',
      ],
    ],
  },
  {
    rule: 11,
    breach: 'A file that has changed since the review is sent all the same',
    edits: [
      [
        `${SYNC}/apply/send.ts`,
        'const { file, trusted } = action;',
        'const { trusted } = action, file = (await phone.list(action.album)).files?.find(({ path }) => path === action.path) ?? action.file;',
      ],
      [`${SYNC}/apply/send.ts`, 'action.sha256 && action.sha256 !== sha256', 'false'],
    ],
  },
  {
    rule: 14,
    breach: 'The trash guard passes what it could not read',
    edits: [['store/core/examine.ts', 'originals.map((original) => ({ ...sparing, original }))', '[]']],
  },
  {
    rule: 14,
    breach: 'Expiry does not heed the trash guard',
    edits: [['store/core/expiry.ts', 'due.difference(spared)', 'due']],
  },
  {
    rule: 14,
    breach: 'Cleanup removes objects that the database does not know',
    edits: [
      [
        'store/core/sweep.ts',
        "await metadata.read((records) => records.pendingObjects('released'))",
        '(await Array.fromAsync(workspace.content.list())).flat().filter(isAbandoned)',
      ],
    ],
  },
  {
    rule: 14,
    breach: 'Expiry believes a clock that has jumped',
    edits: [['store/core/clock.ts', 'uncountedUntil > time', 'false']],
  },
  {
    rule: 15,
    breach: 'A database that is behind its log does not catch up',
    edits: [['store/log/reconcile.ts', 'unknown.settings !== undefined', 'false']],
  },
  {
    rule: 15,
    breach: 'The log leaves out pins',
    edits: [
      [
        'store/log/entry.ts',
        'return { photo, manifests',
        'return { photo: { ...photo, versions: photo.versions.map((each) => ({ ...each, pins: [] })) }, manifests',
      ],
    ],
  },
  {
    rule: 16,
    breach: 'An edit that gets no answer is not stored',
    edits: [[`${SYNC}/apply/review.ts`, 'toStore.has(action.id)', 'false']],
  },
  {
    rule: 16,
    breach: 'A declined edit is not stored',
    edits: [[`${SYNC}/apply/review.ts`, "actions.push(asUnapproved(action, 'declined'))", 'void 0']],
  },
  {
    rule: 17,
    breach: 'A freed original stays hard-linked into Albums',
    edits: [
      ['store/core/edits.ts', 'await workspace.follower.protect(versionId);', ';'],
      ['store/core/protection.ts', 'version.pins.length > 0 || ', ''],
    ],
  },
  {
    rule: 17,
    breach: 'An original deleted on the phone stays hard-linked',
    edits: [[`${SYNC}/planning.ts`, 'originalsOffPhone(snapshots, phone.info.name)', '[]']],
  },
  {
    rule: 18,
    breach: 'A record is taken for the file behind a preview',
    edits: [[`${SYNC}/status/status.ts`, 'whole.filter(({ id }) => !present.has(id))', '[]']],
  },
  {
    rule: 18,
    breach: 'Folders that are not linked are not counted',
    edits: [[`${SYNC}/status/look.ts`, 'phone.outside?.files.forEach(add);', '']],
  },
  {
    rule: 18,
    breach: 'The index vouches for an unplugged phone’s changed file',
    edits: [[`${SYNC}/status/look.ts`, 'look?.differences ?? []', '[]']],
  },
  {
    rule: 18,
    breach: 'An original in the trash counts as stored',
    edits: [
      [
        `${SYNC}/status/judge.ts`,
        'if (isDeleted(version)) continue;',
        "if (version.state === 'purged') continue;",
      ],
    ],
  },
  {
    rule: 18,
    breach: 'A copy on the library’s own disk counts',
    edits: [[`${SYNC}/status/judge.ts`, 'state.here && state.counts', 'state.here']],
  },
  {
    rule: 18,
    breach: 'A copy that is away counts for what it last held',
    edits: [[`${SYNC}/status/judge.ts`, 'state.here && state.counts', 'state.counts']],
  },
  ...MTP_MUTATIONS,
];
