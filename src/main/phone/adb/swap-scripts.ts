import { hash } from 'node:crypto';
import { posix } from 'node:path';
import type { Expected } from '../../../shared/phone.ts';
import { foldName } from '../../sync/paths.ts';
import type { Placement } from '../../sync/phone.ts';
import { quote, type ShellResult } from './shell.ts';
import { absolute, EXIT, requireVolume } from './storage.ts';

// The only scripts that destroy anything. Each hashes what it destroys, then checks that the file was
// not touched meanwhile. An edit can still land in the instant between that check and the next
// command, because no file system renames or removes on a condition.

const FINGERPRINT = `stat -c '/%Y %n/%i %s %y %z/'`;

const FUNCTIONS = `
fingerprint() { ${FINGERPRINT} "$1" 2>/dev/null; }
has_hash() {
  digest=$(sha256sum "$1") || return 1
  [ "\${digest%% *}" = "$2" ] || return $3
}`;

/**
 * Toybox's `fsync` works only for a file's owner, which the shell never is. `dd` flushes its output, here opened
 * for reading: that serves for a folder too, and cannot create a file that has been discarded meanwhile.
 * Where `dd` cannot flush, `sync` flushes the whole phone. An error of the storage itself is a failure.
 */
const FLUSH = `
flush() {
  synced=
  said=$(exec dd if=/dev/null conv=notrunc,fsync 2>&1 1<"$1") && return
  case $said in *I/O* | *Input/output* | *'No space'* | *uota* | *Read-only*) print -r -- "$said" >&2; return 1 ;; esac
  sync && synced=1
}`;

/** How many times, a tenth of a second apart, to look for earlier processes before giving up. */
const STOP_ATTEMPTS = 50;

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

/** Returns if a file other than the old one has the new name, and sets `overwrites` if the old one does. */
function requireFreeName({ path, temporaryPath, replaces }: Placement): string {
  if (replaces?.path === path) return 'overwrites=1';
  const name = posix.basename(path);
  const onlyCaseChanges = replaces !== undefined && foldName(replaces.path) === foldName(path);
  // Storage that ignores ASCII case, as a real phone's does, answers without the whole folder being read.
  const storageAnswers =
    /^[ -~]+$/.test(name) && !onlyCaseChanges ? `[ -e ${local(temporaryPath.toUpperCase())} ]` : 'false';
  return `overwrites=
  if ! ${storageAnswers}; then
    for other in ${namesakeGlob(name)}; do
      [[ $other != "$old" && (-e $other || -L $other) ]] && return ${EXIT.nameTaken}
    done
  fi
  if [[ -e $new || -L $new ]]; then ${onlyCaseChanges ? 'overwrites=1' : `return ${EXIT.nameTaken}`}; fi`;
}

/** FAT keeps times in steps of two seconds, and `stat` prints one before 1970 as a huge unsigned number. */
function timePattern(mtime: number): string {
  const near = [mtime - 1, mtime, mtime + 1].map((time) => BigInt(Math.floor(time)));
  return `@(${[...new Set(near.flatMap((time) => [time, BigInt.asUintN(64, time)]))].join('|')})`;
}

/** Sets the variables of one placement, and the function that checks its name. */
function choose(placement: Placement): string {
  const { path, temporaryPath, sha256, mtime, replaces } = placement;
  const date = new Date(mtime * 1000).toISOString().replace(/\.\d+Z$/, 'Z');
  return `temporary=${local(temporaryPath)} new=${local(path)} new_hash=${quote(sha256)} date=${date}
old=${replaces ? `${local(replaces.path)} old_hash=${quote(replaces.sha256)}` : ''}
${replaces && replaces.path !== path ? `export ${pairTag(path, replaces.path)}` : ''}
has_time() { [[ $1 = */${timePattern(mtime)}" $temporary/"* ]]; }
name_is_free() {
  ${requireFreeName(placement)}
}`;
}

/**
 * The steps of one placement. `$before` has every file's fingerprint from before `$hashes` was taken. A line of
 * `$hashes` is matched with the start of the next, so a newline in a name cannot pass for the end of another.
 * `touch -c` exits with 0 when it cannot set the time.
 */
const STEPS = `
hashed() { [[ $hashes = *"$2  $1$newline"+([0-9a-f])'  ./'* ]] || has_hash "$@"; }
untouched() { now=$(exec ${FINGERPRINT} "$old" 2>/dev/null) && [[ $now && $before = *"$now"* ]]; }
check() {
  [ -f "$temporary" ] || return ${EXIT.garbled}
  hashed "$temporary" "$new_hash" ${EXIT.garbled} || return
  if ! has_time "$before"; then
    touch -c -m -d $date "$temporary" || return 1
    has_time "$(fingerprint "$temporary")" || { echo 'its time could not be set' >&2; return 1; }
  fi
  [ "$old" ] || return 0
  [[ -f $old && ! -L $old ]] || return ${EXIT.stale}
  hashed "$old" "$old_hash" ${EXIT.stale}
}
move() {
  [ "$synced" ] || flush "$temporary" || return 1
  name_is_free || return
  if [ "$overwrites" ]; then
    untouched || return ${EXIT.stale}
    mv -f "$temporary" "$new" && [ ! -e "$temporary" ] || return 1
  else
    mv -n "$temporary" "$new" || return 1
    [ ! -e "$temporary" ] || return ${EXIT.nameTaken}
    leaving[index]=$old
  fi
  moved=1
}
retire() {
  [ "\${leaving[index]}" ] || return 0
  [ -e "$new" ] || return ${EXIT.stale}
  if [ "$unflushed" ]; then print -r -- "$unflushed" >&2; failure=1
  elif untouched; then rm -f "$old" && return; failure=1
  else failure=${EXIT.stale}
  fi
  placed=$(fingerprint "$new") && has_hash "$new" "$new_hash" 1 && [ "$(fingerprint "$new")" = "$placed" ] &&
    rm -f "$new" && flush .
  return $failure
}`;

/** No name holds a slash, so none can pass for this line. */
const VERDICT = /(.*?)\/\/(\d+) (\d+)\n/gs;

/**
 * Everything that follows the pushes of some files into one folder. They share one `stat`, one `sha256sum` and one
 * flush of the folder, which comes before any old name is removed. The temporary files are gone by the time it exits.
 */
export function placeScript(placements: Placement[]): string {
  const temporaries = placements.map(({ temporaryPath }) => local(temporaryPath));
  const olds = placements.flatMap(({ replaces }) => (replaces ? local(replaces.path) : []));
  return `exec 2>&1
${FUNCTIONS}
${FLUSH}
${STEPS}
${placements.map((placement, index) => `choose${index}() {\n${choose(placement)}\n}`).join('\n')}
each() {
  for index in ${[...placements.keys()].join(' ')}; do
    [ "\${ended[index]}" ] && continue
    choose$index
    $1
    code=$?
    if [[ $code != 0 || $1 = retire ]]; then ended[index]=1; echo "//$index $code"; fi
  done
}
tidy() { for file in ${temporaries.join(' ')}; do [ ! -e "$file" ] || rm -f "$file"; done; }
newline='
'
cd ${quote(absolute(posix.dirname(placements[0]?.path ?? '.')))} || { each false; exit; }
trap tidy EXIT

set --
for file in ${[...temporaries, ...olds].join(' ')}; do [[ -f $file && ! -L $file ]] && set -- "$@" "$file"; done
if [ $# != 0 ]; then
  before=$(exec ${FINGERPRINT} "$@" 2>/dev/null)
  hashes="$(exec sha256sum "$@" 2>/dev/null)\${newline}0  ./"
fi
each check
each move
# A rename over a name cannot be taken back, so sync is the last resort.
[ -z "$moved" ] || flush . 2>/dev/null || { unflushed=\${said:-the folder could not be flushed}; sync; }
each retire`;
}

/** How each placement of a `placeScript` ended, by its position. */
export function verdictsIn(output: string): Map<number, ShellResult> {
  const verdicts = output.matchAll(VERDICT);
  return new Map(
    verdicts.map(([, stderr = '', index, code]) => [
      Number(index),
      { code: Number(code), stdout: '', stderr },
    ]),
  );
}

export function removeScript(file: Expected, kept: Expected): string {
  const tag = pairTag(file.path, kept.path);
  return `${FUNCTIONS}
${FLUSH}
${requireVolume(file.path)}
${stopEarlier(tag)}
export ${tag}
old=${local(file.path)} kept=${local(kept.path)}
cd ${quote(absolute(posix.dirname(file.path)))} 2>/dev/null || exit ${EXIT.stale}

[[ -f $old && ! -L $old ]] && verified=$(fingerprint "$old") || exit ${EXIT.stale}
has_hash "$old" ${quote(file.sha256)} ${EXIT.stale} || exit
[[ -f $kept && ! -L $kept ]] && whole=$(fingerprint "$kept") || exit ${EXIT.stale}
flush "$kept" && flush . || exit 1
has_hash "$kept" ${quote(kept.sha256)} ${EXIT.stale} || exit
[[ $(fingerprint "$old") = "$verified" && $(fingerprint "$kept") = "$whole" ]] || exit ${EXIT.stale}
rm -f "$old" && flush .`;
}

export function flushScript(folder: string): string {
  return `${FLUSH}
${requireVolume(folder)}
folder=${quote(absolute(folder))}
[ ! -d "$folder" ] || flush "$folder"`;
}
