import { hash } from 'node:crypto';
import { posix } from 'node:path';
import type { Expected } from '../../../shared/phone.ts';
import { foldName } from '../../sync/paths.ts';
import type { Placement } from '../../sync/phone.ts';
import { quote } from './shell.ts';
import { ANDROID_11, absolute, EXIT, requireVolume } from './storage.ts';

// The only scripts that destroy anything. Each hashes what it destroys, then checks that the file was
// not touched meanwhile. An edit can still land in the instant between that check and the next
// command, because no file system renames or removes on a condition.

const FUNCTIONS = `
fingerprint() { stat -c '%i %s %y %z' "$1" 2>/dev/null; }
has_hash() {
  digest=$(sha256sum "$1") || exit 1
  [ "\${digest%% *}" = "$2" ]
}
verify_old() {
  [[ -f $old && ! -L $old ]] && verified=$(fingerprint "$old") && has_hash "$old" "$1" || exit ${EXIT.stale}
}
old_untouched() { [ "$(fingerprint "$old")" = "$verified" ]; }`;

/** How many times, a tenth of a second apart, to look for earlier processes before giving up. */
const STOP_ATTEMPTS = 50;

function flushFunction(sdk: number): string {
  // fsync may be refused on a file that the shell does not own.
  return `flush() { ${sdk >= ANDROID_11 ? 'fsync "$1" 2>/dev/null || sync' : 'sync'}; }`;
}

/**
 * Marks the processes that may remove one of two names. It is in their shell's command line, and is
 * exported so that an `rm` that outlives its shell carries it too.
 */
export function pairTag(one: string, other: string): string {
  return `ALBUMEN_PAIR=${hash('sha256', [one, other].map(foldName).sort().join('\0'))}`;
}

/**
 * Kills every other process with this tag, and exits unless they end. A shell can outlive its connection
 * after it has decided to remove one name, and no check of ours could see that decision.
 */
function stopEarlier(tag: string): string {
  return `
tagged() { while IFS= read -r -d '' word; do [[ $word = *${tag}* ]] && return 0; done <"$1"; return 1; }
attempts=0
while :; do
  running=
  for process in /proc/[0-9]*; do
    [[ $process != /proc/$$ && -O $process ]] || continue
    { tagged "$process/cmdline" || tagged "$process/environ"; } 2>/dev/null || continue
    running=1
    kill -9 "\${process#/proc/}" 2>/dev/null
  done
  [ "$running" ] || break
  (( ++attempts < ${STOP_ATTEMPTS} )) || { echo 'an earlier change to it is still running' >&2; exit 1; }
  sleep 0.1
done`;
}

/** Never starts with a dash. */
function local(path: string): string {
  return quote(`./${posix.basename(path)}`);
}

/** A glob for every spelling of a name that a phone takes to be the same. */
function namesakeGlob(name: string): string {
  const letters = Array.from(name.normalize('NFC'), (letter) => {
    const cases = [letter, letter.toLowerCase(), letter.toUpperCase(), 'σ', 'ς'];
    const same = cases.filter((other) => foldName(other) === foldName(letter));
    const spellings = new Set(same.flatMap((other) => [other, other.normalize('NFD')]));
    return spellings.size === 1 ? quote(letter) : `@(${[...spellings].map(quote).join('|')})`;
  });
  return `./${letters.join('')}`;
}

/** Exits if a file other than the old one has the new name, and sets `overwrites` if the old one does. */
function requireFreeName({ path, temporaryPath, replaces }: Placement): string {
  if (replaces?.path === path) return 'overwrites=1';
  const name = posix.basename(path);
  const onlyCaseChanges = replaces !== undefined && foldName(replaces.path) === foldName(path);
  // Storage that ignores ASCII case, as a real phone's does, answers without the whole folder being read.
  const storageAnswers =
    /^[ -~]+$/.test(name) && !onlyCaseChanges ? `[ -e ${local(temporaryPath.toUpperCase())} ]` : 'false';
  return `
if ! ${storageAnswers}; then
  for other in ${namesakeGlob(name)}; do
    [[ $other != "$old" && (-e $other || -L $other) ]] && exit ${EXIT.nameTaken}
  done
fi
if [[ -e $new || -L $new ]]; then ${onlyCaseChanges ? 'overwrites=1' : `exit ${EXIT.nameTaken}`}; fi`;
}

/** Everything that follows the push. The temporary file is gone by the time it exits. */
export function placeScript(placement: Placement, sdk: number): string {
  const { path, temporaryPath, sha256, mtime, replaces } = placement;
  const date = new Date(mtime * 1000).toISOString().replace(/\.\d+Z$/, 'Z');
  return `${FUNCTIONS}
${flushFunction(sdk)}
${replaces && replaces.path !== path ? `export ${pairTag(path, replaces.path)}` : ''}
temporary=${local(temporaryPath)} new=${local(path)} old=${replaces ? local(replaces.path) : ''} overwrites=
cd ${quote(absolute(posix.dirname(path)))} || exit 1
trap '[ ! -e "$temporary" ] || rm -f "$temporary"' EXIT

[ -f "$temporary" ] && has_hash "$temporary" ${quote(sha256)} || exit ${EXIT.garbled}
touch -c -m -d ${date} "$temporary" && flush "$temporary" || exit 1
${replaces ? `verify_old ${quote(replaces.sha256)}` : ''}
${requireFreeName(placement)}
[ -z "$old" ] || old_untouched || exit ${EXIT.stale}

if [ "$overwrites" ]; then
  mv -f "$temporary" "$new" || exit 1
  flush .
  exit 0
fi
mv -n "$temporary" "$new" || exit 1
[ ! -e "$temporary" ] || exit ${EXIT.nameTaken}
[ -z "$old" ] || placed=$(fingerprint "$new")
flush .
[ "$old" ] || exit 0

[ -e "$new" ] || exit ${EXIT.stale}
if old_untouched; then rm -f "$old" && exit 0; code=1; else code=${EXIT.stale}; fi
[ "$(fingerprint "$new")" != "$placed" ] || { rm -f "$new" && flush .; }
exit $code`;
}

export function removeScript(file: Expected, kept: Expected, sdk: number): string {
  const tag = pairTag(file.path, kept.path);
  return `${FUNCTIONS}
${flushFunction(sdk)}
${requireVolume(file.path)}
${stopEarlier(tag)}
export ${tag}
old=${local(file.path)} kept=${local(kept.path)}
cd ${quote(absolute(posix.dirname(file.path)))} 2>/dev/null || exit ${EXIT.stale}

verify_old ${quote(file.sha256)}
[[ -f $kept && ! -L $kept ]] && whole=$(fingerprint "$kept") || exit ${EXIT.stale}
flush "$kept" && flush . || exit 1
has_hash "$kept" ${quote(kept.sha256)} || exit ${EXIT.stale}
old_untouched && [ "$(fingerprint "$kept")" = "$whole" ] || exit ${EXIT.stale}
rm -f "$old" && flush .`;
}

export function flushScript(folder: string, sdk: number): string {
  return `${flushFunction(sdk)}
${requireVolume(folder)}
folder=${quote(absolute(folder))}
[ ! -d "$folder" ] || flush "$folder"`;
}
