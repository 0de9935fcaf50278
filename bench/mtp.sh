# mtp.sh PHOTOS ROUNDS RESPONDER..., inside scripts/usb-lab. Prints "took RESPONDER TOOL ALBUM SECONDS" for each fetch.
set -euo pipefail
source scripts/usb/mtp.sh
photos=$1 rounds=$2
shift 2
export NODE_COMPILE_CACHE=/run/compiled ALBUMEN_HOME=/run/work/home ALBUMEN_LIBRARY=/run/work/library
# Has OpenSSL hash without SSSE3, which the emulator runs more slowly than plain instructions.
export OPENSSL_ia32cap='~0x20000000000'

timed() {
  local label=$1 began
  shift
  echo "began $responder $label"
  began=$EPOCHREALTIME
  "$@" >/run/output 2>&1 || { cat /run/output && exit 1; }
  echo "took $responder $label $(awk "BEGIN { print $EPOCHREALTIME - $began }")"
}

# Each mtp-* call lists the whole device again, so one call fetches everything.
with_libmtp() {
  local gets=() id name
  mkdir -p /run/work
  while read -r id name; do
    [[ ! -e $photos/$1/$name ]] || gets+=(--getfile "$id" "/run/work/$name")
  done < <(mtp-files 2>/dev/null | awk '/^File ID:/ { id = $3 } sub(/^ +Filename: /, "") { print id, $0 }')
  timed "mtp-tools $1" mtp-connect "${gets[@]}"
  diff -r "$STORAGE/DCIM/$1" /run/work
  rm -r /run/work
}

with_albumen() {
  mkdir -p /run/work
  cp -a "/run/linked-$1"/. /run/work
  timed "${2:-albumen} $1" node bin/albumen.mjs apply
  diff -r "$STORAGE/DCIM/$1" "$ALBUMEN_LIBRARY/Albums/$1"
  rm -r /run/work
}

for responder; do
  new_phone "$responder"
  cp -rp "$photos"/* "$STORAGE/DCIM"
  plug_phone
  for album in few many; do
    mkdir -p "$ALBUMEN_LIBRARY"
    node bin/albumen.mjs link "DCIM/$album" >/dev/null
    rm -rf "/run/linked-$album"
    mv /run/work "/run/linked-$album"
  done
  [[ $responder != "$1" ]] || with_albumen few warm-up
  for ((round = 0; round < rounds; round++)); do
    for album in few many; do
      with_libmtp "$album"
      with_albumen "$album"
    done
  done
  end_phone
done
