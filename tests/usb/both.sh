# Lists a phone over MTP while a shell is open on it over ADB. Sourced by run.sh.
set -e
export ALBUMEN_HOME=/run/home ALBUMEN_LIBRARY=/run/library
adb() { bash "$RIG" adb "$@"; }
fail() { echo "FAILED: $*" && exit 1; }

new_phone "$variant"
mkdir "$ALBUMEN_LIBRARY" "$STORAGE/DCIM/Camera"
cp -p "$photos"/* "$STORAGE/DCIM/Camera"
start_adbd
plug_phone
timeout 120 bash "$RIG" adb wait-for-usb-device
before=$(adb devices -l)
coproc adb shell cat
echoes() { echo "$1" >&"${COPROC[1]}" && read -r -t 60 line <&"${COPROC[0]}" && [[ $line == "$1" ]]; }
echoes first || fail 'the shell does not answer'

echo '== A command that knows of no adb server leaves the shell open'
node bin/albumen.mjs link DCIM/Camera
echoes second || fail 'the shell was cut off'
[[ $(adb devices -l) == "$before" ]] || fail 'adb had to connect again'

echo '== With the adb server, it is one phone, over ADB'
phones=$(ANDROID_ADB_SERVER_PORT=$RIG_ADB_PORT node bin/albumen.mjs --json phones)
[[ $phones == '[{"id":"LABMTP",'*'"kind":"adb"'* && $phones != *'},{'* ]] || fail "it lists $phones"
bash "$RIG" stop
echo '== Passed'
