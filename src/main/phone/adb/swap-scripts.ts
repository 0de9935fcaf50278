import { posix } from 'node:path';
import { foldName } from '../../sync/paths.ts';
import type { Expected, Placement } from '../../sync/phone.ts';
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
  // fsync may be refused on a file that the shell does not own.
  const flush = sdk >= ANDROID_11 ? 'fsync "$1" 2>/dev/null || sync' : 'sync';
  return `${FUNCTIONS}
flush() { ${flush}; }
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

# A shell can outlive its connection, and the next run may have taken the new file back.
[ -e "$new" ] || exit ${EXIT.stale}
if old_untouched; then rm -f "$old" && exit 0; code=1; else code=${EXIT.stale}; fi
[ "$(fingerprint "$new")" != "$placed" ] || rm -f "$new"
exit $code`;
}

export function removeScript({ path, sha256 }: Expected): string {
  return `${FUNCTIONS}
${requireVolume(path)}
old=${quote(absolute(path))}
verify_old ${quote(sha256)}
old_untouched || exit ${EXIT.stale}
rm -f "$old"`;
}
