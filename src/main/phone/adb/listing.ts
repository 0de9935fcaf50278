import { isUtf8 } from 'node:buffer';
import { posix } from 'node:path';
import type { PhoneFile } from '../../../shared/phone.ts';
import type { Listing } from '../../sync/phone.ts';
import { disconnected, UNREADABLE } from '../failures.ts';
import { NO_MEDIA, PRIVATE_FOLDERS, shownInGallery } from '../gallery-rules.ts';
import { cardOf, childOf } from '../paths.ts';
import { quote, type Shell, splitRecords } from './shell.ts';
import { absolute, EXIT, MAIN_STORAGE, phonePath, requireVolume } from './storage.ts';

/** No path holds two slashes in a row, so this ends a record whatever the name. */
const END = '//\n';

/** `find -printf` would save a process, but has no ctime. Older `xargs` overfill a command without `-s`. */
const STAT_EACH = `xargs -0 -r -s 65536 stat -c '%f %s %Y %Z %n//'`;
const RECORD = /^([0-9a-f]+) (\d+) (-?\d+) (-?\d+) (.*)$/s;

const KIND = 0o170000;
const REGULAR = 0o100000;
const FOLDER = 0o040000;
const ATTEMPTS = 3;

type Complete = Extract<Listing, { complete: true }>;
type Incomplete = Extract<Listing, { complete: false }>;

/** A complete listing, with the names of all its entries, subfolders included. */
type Contents = { complete: true; listing: Complete; names: Set<string> };

/** `stat` prints a time before 1970 as a huge unsigned number. */
function seconds(text = ''): number {
  return text.length > 15 ? Number(BigInt.asIntN(64, BigInt(text))) : Number(text);
}

function parseRecord(record: Buffer, pathOf: (printed: string) => string): [PhoneFile, number] | undefined {
  const [, mode, size, mtime, ctime, printed] = RECORD.exec(record.toString()) ?? [];
  if (mode === undefined || printed === undefined) return undefined;
  const file = { path: pathOf(printed), size: Number(size), mtime: seconds(mtime), ctime: seconds(ctime) };
  return [file, Number.parseInt(mode, 16)];
}

export async function survey(shell: Shell): Promise<PhoneFile[]> {
  const skipped = PRIVATE_FOLDERS.map((folder) => `-o -path "$volume/${folder}"`).join(' ');
  const script = `
for volume in ${MAIN_STORAGE} /storage/????-????; do
  find "$volume" \\( -name '.*' ! -name ${NO_MEDIA} ${skipped} \\) -prune -o -type f -print0
done | ${STAT_EACH}`;
  const files: PhoneFile[] = [];
  const onOutput = splitRecords(END, (record) => {
    const parsed = isUtf8(record) && parseRecord(record, phonePath);
    if (parsed) files.push(parsed[0]);
  });
  await shell(script, { onOutput });
  return shownInGallery(files);
}

/** `requireSamePhone` is a script that exits if another phone has taken this one's address. */
export async function list(shell: Shell, folder: string, requireSamePhone: string): Promise<Listing> {
  const contents = await contentsOf(shell, folder, requireSamePhone);
  return contents.complete ? contents.listing : contents;
}

async function contentsOf(shell: Shell, folder: string, guard: string): Promise<Contents | Incomplete> {
  const cannotRead: Incomplete = { complete: false, reason: `The phone cannot read ${folder}.` };
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const { code, clean, contents } = await statEntries(shell, folder, guard);
    if (code === EXIT.otherPhone) throw disconnected();
    if (code === EXIT.locked) return { complete: false, reason: 'The phone is locked.' };
    if (code === EXIT.unmounted) return { complete: false, reason: 'The card is not in the phone.' };
    if (code === EXIT.noFolder) {
      // Missing, denied and failing all look alike. Only the parent's own listing proves absence.
      if (folder === (cardOf(folder) ?? '.')) return cannotRead;
      const parent = await contentsOf(shell, posix.dirname(folder), guard);
      if (!parent.complete) return parent;
      if (parent.names.has(posix.basename(folder))) return cannotRead;
      const listing = { ...parent.listing, files: [], unreadable: [], exists: false };
      return { complete: true, listing, names: new Set() };
    }
    if (clean || (await addUnexamined(shell, folder, contents))) return contents;
    // Most likely a file went between being found and being examined.
  }
  return cannotRead;
}

async function statEntries(
  shell: Shell,
  folder: string,
  guard: string,
): Promise<{ code: number; clean: boolean; contents: Contents }> {
  const script = `
set -o pipefail
${guard}
require_volume() { ${requireVolume(folder)}
}
require_volume
cd ${quote(absolute(folder))} || exit ${EXIT.noFolder}
date +%s//
find . -mindepth 1 -maxdepth 1 -print0 | ${STAT_EACH} || exit 1
require_volume`;
  const listing: Complete = { complete: true, files: [], unreadable: [], now: Number.NaN, exists: true };
  const names = new Set<string>();
  let records = 0;
  let legible = true;
  const onOutput = splitRecords(END, (record) => {
    if (records++ === 0) {
      listing.now = Number(record.toString());
      return;
    }
    const parsed = parseRecord(record, (printed) => childOf(folder, printed.slice('./'.length)));
    if (!parsed) {
      legible = false;
      return;
    }
    const [file, mode] = parsed;
    names.add(file.path.slice(file.path.lastIndexOf('/') + 1));
    if ((mode & KIND) === FOLDER) return;
    const reason = whyUnreadable(record, mode);
    if (reason) listing.unreadable.push({ path: file.path, reason });
    else listing.files.push(file);
  });
  const { code, stderr } = await shell(script, { onOutput });
  // Older tools complain and still exit with 0.
  const clean = code === 0 && stderr === '' && legible && listing.now > 0;
  return { code, clean, contents: { complete: true, listing, names } };
}

function whyUnreadable(record: Buffer, mode: number): string | undefined {
  if (!isUtf8(record)) return UNREADABLE.name;
  if ((mode & KIND) !== REGULAR) return UNREADABLE.kind;
  return (mode & 0o444) === 0 ? UNREADABLE.denied : undefined;
}

/** Lists as unreadable the entries that have a name but no stat, as on a damaged card. False if none do. */
async function addUnexamined(shell: Shell, folder: string, { listing, names }: Contents): Promise<boolean> {
  const script = `
cd ${quote(absolute(folder))} || exit 1
for name in * .*; do
  case $name in . | ..) ;; '*' | '.*') [ ! -e "$name" ] || print -rN -- "$name" ;; *) print -rN -- "$name" ;; esac
done`;
  const { code, stdout } = await shell(script);
  const unexamined = stdout.split('\0').filter((name) => name && !names.has(name));
  for (const name of unexamined) {
    names.add(name);
    listing.unreadable.push({ path: childOf(folder, name), reason: UNREADABLE.denied });
  }
  return code === 0 && unexamined.length > 0 && listing.now > 0;
}
