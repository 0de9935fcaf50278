import { PRIVATE_FOLDERS } from '../../sync/paths.ts';
import type { ListingScope, WholeListing } from '../../sync/phone.ts';
import { disconnected, UNLISTED, UNREADABLE } from '../failures.ts';
import { ListingBuilder, NO_MEDIA } from '../gallery-rules.ts';
import { cardOf } from '../paths.ts';
import { examine, parseRecord, RECORD_END, STAT_EACH } from './find.ts';
import type { Identity } from './identity.ts';
import { quote, type Shell, splitRecords } from './shell.ts';
import { absolute, EXIT, MAIN_STORAGE, PRINT_CARDS, phonePath, requireVolume } from './storage.ts';

const ATTEMPTS = 3;
/** `find` tries each on every file. The files of any further folders are dropped on this computer. */
const MOST_EXCEPTIONS = 24;

interface Volumes {
  now: number;
  cards: string[];
}

/** Lists every volume with one `find`. A failure that cannot be laid to a file or folder is the whole phone's. */
export async function listAll(shell: Shell, identity: Identity, scope: ListingScope): Promise<WholeListing> {
  let failed = unlisted(UNLISTED.failed);
  // A file deleted during the walk is a failure too.
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const before = await volumesOf(shell, identity);
    if (!before) return unlisted(UNLISTED.locked);
    const { listing, explained } = await walk(shell, before, scope);
    // A card pulled out meanwhile just ends its entries early.
    const after = await volumesOf(shell, identity);
    if (explained && after?.cards.join() === before.cards.join()) return listing;
    failed = { ...listing, unlisted: failed.unlisted };
  }
  return failed;
}

function unlisted(reason: string): WholeListing {
  return { ...new ListingBuilder({}, 0).listing, unlisted: [{ path: '.', reason }] };
}

/** Undefined while the phone is locked. */
async function volumesOf(shell: Shell, identity: Identity): Promise<Volumes | undefined> {
  const { code, stdout } = await shell(`
${identity.requireSamePhone}
${requireVolume('.')}
date +%s
${PRINT_CARDS}`);
  if (code === EXIT.otherPhone) throw disconnected();
  if (code === EXIT.locked) return undefined;
  const [now, ...cards] = stdout.trim().split('\n');
  return { now: Number(now), cards: cards.filter((card) => cardOf(card) === card) };
}

async function walk(
  shell: Shell,
  { now, cards }: Volumes,
  scope: ListingScope,
): Promise<{ listing: WholeListing; explained: boolean }> {
  const builder = new ListingBuilder(scope, now, cards);
  const volumes = [MAIN_STORAGE, ...cards];
  const pruned = volumes.flatMap((volume) => PRIVATE_FOLDERS.map((folder) => `-path ${volume}/${folder}`));
  if (scope.allFiles) pruned.push(`-name '.*' -type d`);
  else if (!scope.everything) pruned.push(`-name '.*' ! -name ${NO_MEDIA}`);
  const find = `find ${volumes.join(' ')} \\( ${pruned.join(' -o ')} \\) -prune -o`;
  const exceptions = [...(scope.except ?? [])].slice(0, MOST_EXCEPTIONS).map((folder) => {
    const glob = absolute(folder).replace(/[*?[\\]/g, '\\$&');
    return `\\( ! -path ${quote(`${glob}/*`)} -o -path ${quote(`${glob}/*/*`)} -o -name ${NO_MEDIA} \\)`;
  });

  let garbled = false;
  const onOutput = splitRecords(RECORD_END, (record) => {
    const entry = parseRecord(record);
    if (!entry) garbled = true;
    const path = entry && phonePath(entry.name);
    if (!path || !builder.meets(path)) return;
    const found = examine(entry, path);
    if (found) builder.add(path, found);
  });
  const script = `set -o pipefail; ${find} ! -type d ${exceptions.join(' ')} -print0 | ${STAT_EACH}`;
  const { code, stderr } = await shell(script, { onOutput });
  // Older tools complain and still exit with 0.
  if (code === 0 && stderr === '') return { listing: builder.listing, explained: !garbled };

  const closed = await closedAmong(shell, find);
  for (const { path, isFolder } of closed) {
    if (isFolder) builder.cannotList(phonePath(path), UNLISTED.denied);
    else if (builder.meets(phonePath(path))) builder.add(phonePath(path), UNREADABLE.denied);
  }
  // The last line may have been cut short.
  const complaints = stderr.split('\n').slice(0, -1);
  const explained =
    complaints.length > 0 && complaints.every((line) => closed.some(({ path }) => line.includes(path)));
  return { listing: builder.listing, explained: explained && !garbled };
}

/** The folders that cannot be opened, and the entries that have a name but no stat, as on a damaged card. */
async function closedAmong(shell: Shell, find: string): Promise<{ path: string; isFolder: boolean }[]> {
  const { stdout } = await shell(`
${find} -type d -print0 2>/dev/null | while read -r -d '' dir; do
  if [[ -r $dir && -x $dir ]]; then
    for entry in "$dir"/*; do
      [[ -e $entry || -L $entry || $entry = "$dir/*" ]] || print -rN -- "$entry"
    done
  else print -rN -- "$dir/"
  fi
done`);
  return stdout
    .split('\0')
    .slice(0, -1)
    .map((path) => ({ path: path.replace(/\/$/, ''), isFolder: path.endsWith('/') || !/\.\w+$/.test(path) }));
}
