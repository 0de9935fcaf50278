import { isUtf8 } from 'node:buffer';
import type { PhoneFile } from '../../../shared/phone.ts';
import { UNREADABLE } from '../failures.ts';
import { quote, type Shell, splitRecords } from './shell.ts';
import type { Entry } from './sync.ts';

/** No path holds two slashes in a row, so this ends a record whatever the name. */
export const RECORD_END = '//\n';

/** `find -printf` would save a process, but has no ctime. Older `xargs` overfill a command without `-s`. */
export const STAT_EACH = `xargs -0 -r -s 65536 stat -c '%f %s %Y %Z %n//'`;
const RECORD = /^([0-9a-f]+) (\d+) (-?\d+) (-?\d+) (?:\.\/)?(.*)$/s;

const KIND = 0o170000;
const REGULAR = 0o100000;
const FOLDER = 0o040000;
const READ_BITS = 0o444;

const ATTEMPTS = 3;

/** `stat` prints a time before 1970 as a huge unsigned number. */
function seconds(text = ''): number {
  return text.length > 15 ? Number(BigInt.asIntN(64, BigInt(text))) : Number(text);
}

export function parseRecord(record: Buffer): Entry | undefined {
  const [, mode, size, mtime, ctime, name] = RECORD.exec(record.toString()) ?? [];
  if (mode === undefined || name === undefined) return undefined;
  return {
    name,
    isText: isUtf8(record),
    stat: {
      mode: Number.parseInt(mode, 16),
      size: Number(size),
      mtime: seconds(mtime),
      ctime: seconds(ctime),
    },
  };
}

/** The file, or why it is unreadable, or nothing for a folder. */
export function examine({ isText, stat }: Entry, path: string): PhoneFile | string | undefined {
  if (!stat) return UNREADABLE.denied;
  if ((stat.mode & KIND) === FOLDER) return undefined;
  if (!isText) return UNREADABLE.name;
  if ((stat.mode & KIND) !== REGULAR) return UNREADABLE.kind;
  if ((stat.mode & READ_BITS) === 0) return UNREADABLE.denied;
  return { path, size: stat.size, mtime: stat.mtime, ctime: stat.ctime };
}

/** All of a folder's entries, on any version of Android, or undefined if they cannot be known. */
export async function findEntries(shell: Shell, dir: string): Promise<Entry[] | undefined> {
  const script = `set -o pipefail; cd ${quote(dir)} && find . -mindepth 1 -maxdepth 1 -print0 | ${STAT_EACH}`;
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const records: (Entry | undefined)[] = [];
    const onOutput = splitRecords(RECORD_END, (record) => records.push(parseRecord(record)));
    const { code, stderr } = await shell(script, { onOutput });
    const entries = records.filter((entry) => entry !== undefined);
    // Older tools complain and still exit with 0.
    if (code === 0 && stderr === '' && entries.length === records.length) return entries;

    // An entry on a damaged card has a name but no stat. If there is none, a file was probably deleted
    // meanwhile.
    const examined = new Set(entries.map(({ name }) => name));
    const unexamined = (await namesIn(shell, dir)).filter((name) => !examined.has(name));
    if (unexamined.length > 0) {
      return entries.concat(unexamined.map((name) => ({ name, isText: true, stat: undefined })));
    }
  }
  return undefined;
}

/** A glob that matches nothing stands for itself, so those two names alone need a test. */
async function namesIn(shell: Shell, dir: string): Promise<string[]> {
  const { stdout } = await shell(`
cd ${quote(dir)} && for name in * .*; do
  case $name in . | ..) continue ;; '*' | '.*') [ -e "$name" ] || continue ;; esac
  print -rN -- "$name"
done`);
  return stdout.split('\0').slice(0, -1);
}
