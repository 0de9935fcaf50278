import type { FolderChanges } from '../../../shared/albums-folder.ts';
import type { ArchiveSurvey } from '../../../shared/archives.ts';
import type { UnusedCopy } from '../../../shared/copies.ts';
import type { Tally } from '../../../shared/ipc/call.ts';
import { formatNames } from '../../../shared/names.ts';
import type { PhoneInfo } from '../../../shared/phone.ts';
import { isDeleted } from '../../../shared/photo.ts';
import type { Settings } from '../../../shared/settings.ts';
import { isSidecarAlbum } from '../../../shared/sidecars.ts';
import type { Finding, PhoneStatus, ProblemKind, Status } from '../../../shared/status.ts';
import { SHARED_WITH, statusFrom } from '../../../shared/status-words.ts';
import type { VersionRow } from '../../db/photos.ts';
import type { Hold } from '../../db/schema.ts';
import type { Catalogue } from '../catalogue.ts';
import type { CopyLook } from '../copies/copies.ts';
import { inConflict } from '../decisions/versions.ts';
import { folderOf } from '../paths.ts';
import { judgeArchives } from './archives.ts';
import type { KnownFile, Look } from './look.ts';
import type { Lacking } from './sizes.ts';

/** After this long, what was seen on a phone says little about it. */
const STALE_AFTER = 7 * 86_400_000;
const FOLDERS_NAMED = 3;

export interface SeenPhone {
  info: PhoneInfo;
  /** The library albums that its folders are linked to. */
  albums: Pick<Set<string>, 'has'>;
  /** The bytes that freeing space would gain from one of its stored originals. */
  freeable(file: KnownFile, versionId: string): number;
  syncedAt: number | null;
  look: Look | undefined;
  files: KnownFile[];
  current: boolean;
  obstacle: string | undefined;
}

export interface Evidence {
  checkedAt: number;
  location: string;
  mendByHand: string | null;
  verifiedAt: number | null;
  catalogue: Catalogue;
  versions: VersionRow[];
  lacking: Lacking;
  phones: SeenPhone[];
  holds: Hold[];
  archives: ArchiveSurvey;
  folder: FolderChanges;
  copies: CopyLook[];
  unusedCopies: UnusedCopy[];
  settings: Settings;
}

/** A content that the library holds, out of the trash and not found damaged. */
interface Stored {
  version: VersionRow;
  onPhone: boolean;
  /** The last phone found to hold a preview of it. */
  previewOn: string | null;
}

interface Findings {
  problems: Finding[];
  advice: Finding[];
}

/** Pure: what the evidence adds up to. */
export function judge(evidence: Evidence): Status {
  const { checkedAt, location, verifiedAt, versions, lacking, phones } = evidence;
  const stored = new Map<string, Stored>();
  const damaged = new Set<string>();
  const leftArchive = new Set(evidence.archives.lost);
  const lost: string[] = [];
  const inArchives = new Set([...evidence.archives.present, ...evidence.archives.unseen, ...leftArchive]);
  let archived = 0;
  const live: Tally = { count: 0, size: 0 };
  for (const version of versions) {
    if (isDeleted(version)) continue;
    if (isSidecarAlbum(version.album)) {
      if (version.damaged || lacking.get(version.id)?.damaged) damaged.add(version.sha256);
      continue;
    }
    if (version.state === 'current') count(live, version);
    if (version.state === 'current' && inArchives.has(version.id)) archived++;
    if (leftArchive.has(version.id)) {
      // Any other is a file as it was before its owner edited it.
      if (version.state === 'current') lost.push(version.sha256);
    } else if (version.damaged || lacking.get(version.id)?.damaged) damaged.add(version.sha256);
    else if (stored.get(version.sha256)?.version.state !== 'current')
      stored.set(version.sha256, { version, onPhone: false, previewOn: null });
  }

  const findings: Findings = judgeArchives(
    evidence.archives,
    lost.filter((sha256) => !stored.has(sha256)).length,
    checkedAt,
  );
  const figures = phones.map((phone) => judgePhone(evidence, stored, phone, findings));
  for (const [position, { albums, info }] of phones.entries()) {
    for (const { version, onPhone, previewOn } of stored.values()) {
      const isLinked = albums.has(version.album) || version.alsoIn?.some(({ album }) => albums.has(album));
      const isIts = previewOn === info.id || (version.state === 'current' && isLinked);
      if (isIts && !onPhone && figures[position]) count(figures[position].libraryOnly, version);
    }
  }

  const found = (kind: ProblemKind, count: number, detail?: string): Finding => ({
    kind,
    count,
    seenAt: checkedAt,
    detail,
  });
  const unconfirmed = [...lacking.values()].filter((lack) => !lack.damaged);
  findings.problems.push(
    found(
      'damaged',
      [...damaged].filter((sha256) => !stored.has(sha256)).length,
      evidence.mendByHand ?? undefined,
    ),
    found('unconfirmed', unconfirmed.length, unconfirmed[0]?.why),
    found('orphaned', lastCopiesElsewhere(evidence, stored)),
  );
  const { unstored, waiting, held, edits, moves } = evidence.folder;
  findings.problems.push(
    found('albums-unstored', unstored.length + waiting.length),
    found('albums-held', held.length),
  );
  findings.advice.push(found('albums-changes', edits.length + moves.length));
  findings.advice.push(found('conflicts', inConflict(evidence.catalogue).length));
  if (phones.length === 0) findings[live.count > 0 ? 'advice' : 'problems'].push(found('no-phone', 1));
  judgeCopies(evidence, stored, findings);
  return statusFrom(findings, {
    checkedAt,
    library: { ...live, location, verifiedAt, ...(archived > 0 && { archived }) },
    phones: figures,
  });
}

function count(tally: Tally, { size }: { size: number }): void {
  tally.count++;
  tally.size += size;
}

/** Trashed originals of previews on phones that only another computer knows. */
function lastCopiesElsewhere({ catalogue, phones }: Evidence, stored: Map<string, Stored>): number {
  const known = new Set(phones.map(({ info }) => info.id));
  return catalogue
    .inState('trashed')
    .filter(({ version }) => !stored.has(version.sha256))
    .filter(({ version }) => version.pins.some(({ phoneId }) => !known.has(phoneId))).length;
}

function judgePhone(
  evidence: Evidence,
  stored: Map<string, Stored>,
  phone: SeenPhone,
  { problems, advice }: Findings,
): PhoneStatus {
  const { info, look, current, syncedAt } = phone;
  const seenAt = look?.at ?? null;
  const figures: PhoneStatus = {
    id: info.id,
    name: info.name,
    current,
    checkedAt: seenAt,
    syncedAt,
    complete: look?.doubts.length === 0,
    phoneOnly: { count: 0, size: 0 },
    both: { count: 0, size: 0 },
    libraryOnly: { count: 0, size: 0 },
    previews: 0,
    freeable: 0,
    actions: look?.actions ?? 0,
  };
  const holds = new Map(
    evidence.holds.filter(({ phoneId }) => phoneId === info.id).map((hold) => [hold.sha256, hold]),
  );

  function gapOf({ identity, preview, sha256, gap }: KnownFile): ProblemKind | 'none' {
    const own = sha256 ?? identity ?? '';
    if (gap === 'left-out' || holds.get(own)?.leftOut) return 'none';
    // Another library's preview, which a person has saved as a photo.
    if (preview && stored.has(own) && !evidence.catalogue.best(identity ?? '')) return 'none';
    if (holds.has(own)) return 'quarantine';
    return preview ? 'orphaned' : (gap ?? 'phone-only');
  }

  const gaps: KnownFile[] = [];
  for (const file of phone.files) {
    const original = file.identity === null ? undefined : stored.get(file.identity);
    if (!original) gaps.push(file);
    else if (file.preview) {
      original.previewOn = info.id;
      figures.previews++;
    } else {
      original.onPhone = true;
      count(figures.both, file);
      figures.freeable += phone.freeable(file, original.version.id);
    }
  }

  const found = (kind: ProblemKind, count: number, detail?: string): Finding => ({
    kind,
    count,
    seenAt,
    phoneId: info.id,
    place: info.name,
    detail,
  });
  for (const [kind, files] of Map.groupBy(gaps, gapOf)) {
    if (kind === 'none') continue;
    if (kind !== 'orphaned') for (const file of files) count(figures.phoneOnly, file);
    const folders = [...new Set(files.map(({ path }) => folderOf(path)))].sort();
    problems.push(found(kind, files.length, formatNames(folders.slice(0, FOLDERS_NAMED), folders.length)));
  }
  const doubts = phone.obstacle ? [phone.obstacle] : (look?.doubts ?? ['It has not been looked at yet.']);
  problems.push(found('unchecked', doubts.length, doubts[0]));
  if (look && !current && !phone.obstacle) {
    if (evidence.checkedAt - look.at > STALE_AFTER) problems.push(found('stale', 1));
    else advice.push(found('unplugged', 1));
  }
  if (look?.overMtp) advice.push(found('over-mtp', 1));
  advice.push(found('edits', look?.replacements ?? 0), found('deletions', look?.deletions ?? 0));
  return figures;
}

/** Phones are not counted: the question is whether they can be wiped. */
function judgeCopies(
  { checkedAt, archives, copies, unusedCopies, settings }: Evidence,
  stored: Map<string, Stored>,
  { problems, advice }: Findings,
): void {
  const counting = copies.flatMap(({ state, contents }) => (state.here && state.counts ? [contents] : []));
  const wanted = settings.copiesBeforeFreeing;
  let [tooFew, alone] = [0, 0];
  for (const [sha256, { onPhone }] of stored) {
    let places = 1;
    for (const holds of counting) if (holds.has(sha256)) places++;
    if (places < wanted) tooFew++;
    else if (places === 1 && !onPhone) alone++;
  }
  const seenAt = checkedAt;
  problems.push({ kind: 'too-few-copies', count: tooFew, seenAt, detail: String(wanted) });
  advice.push({ kind: 'one-copy', count: alone, seenAt, detail: archives.archives[0]?.location });

  const named = tooFew > 0 ? problems : advice;
  for (const { location: place, why } of unusedCopies)
    if (why === 'other-library') named.push({ kind: 'copy-unused', count: 1, seenAt, place });
  for (const { state } of copies) {
    const { location: place, here, problem, sameDiskAs, held, lacks } = state;
    const found = { count: 1, seenAt, place };
    if (!here) named.push({ ...found, kind: 'copy-away', detail: problem ?? '' });
    else
      named.push({
        ...found,
        kind: 'copy-incomplete',
        count: lacks.count,
        detail: `${held.count + lacks.count}`,
      });
    if (here && sameDiskAs) named.push({ ...found, kind: 'copy-same-disk', detail: SHARED_WITH[sameDiskAs] });
  }
}
