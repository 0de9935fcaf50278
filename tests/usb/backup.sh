# How every journey begins: a backup, with the cable pulled in the middle of a file.
# $photos holds one photo of 20 MiB, and others under 1 MiB.
set -e
work=$(mktemp -d -p /run)
export ALBUMEN_HOME=$work/home ALBUMEN_LIBRARY=$work/library
mkdir "$ALBUMEN_LIBRARY"

albumen() { node bin/albumen.mjs "$@"; }
step() { echo "== $* (at $SECONDS s)"; }
fail() { echo "FAILED: $*" && exit 1; }
stamps() { (cd "$1" && stat -c '%n %Y' -- *); }
same_files() { diff -r "$photos" "$1" && diff <(stamps "$photos") <(stamps "$1") || fail "$1 is not as it began"; }

# Larger than a library's 2 MiB reserve, and short of the whole. Busybox starts fastest on the emulated core.
parts_in() { busybox find "$1" -type f -size +2100k -size -20000k 2>/dev/null || true; }

# Runs a command, and pulls the cable once DIR holds part of the large photo.
pull_during() {
  local dir=$1 command status=0
  shift
  # At a lower priority, or the look below may not get the one core until the file has crossed.
  nice node bin/albumen.mjs "$@" &
  command=$!
  until [[ $(parts_in "$dir") ]]; do
    kill -0 "$command" 2>/dev/null || fail "$1 ended before the cable could be pulled"
    busybox sleep 0.3
  done
  unplug_phone
  wait "$command" || status=$?
  ((status == 1)) || fail "$1 ended with $status after the pull, not with 1"
}

new_phone "$variant"
camera=$STORAGE/DCIM/Camera
album=$ALBUMEN_LIBRARY/Albums/Camera
mkdir -p "$camera"
cp -p "$photos"/* "$camera"
plug_phone

step 'The phone is found'
describe_phone
albumen link DCIM/Camera

step 'A pull during the backup leaves no part of a file'
pull_during "$ALBUMEN_LIBRARY" apply
[[ -z $(parts_in "$ALBUMEN_LIBRARY") ]] || fail 'the library holds part of the large photo'
same_files "$camera"

step 'The backup finishes after a replug'
plug_phone
albumen apply
same_files "$album"
