# Backs up a phone over MTP while usbmon records its requests, then runs the phone contract. Sourced by run.sh.
if [[ $variant == qemu ]]; then
  ascii=$(mktemp -d -p /run)
  for photo in "$photos"/*; do cp -p "$photo" "$ascii/$(basename "$photo" | tr -cd ' -~')"; done
  photos=$ascii
fi

[[ -d /sys/kernel/debug/usb ]] || mount -t debugfs debugfs /sys/kernel/debug
# A command is a bulk transfer to the device. Its second word is the type 1 and the operation, little-endian.
cat /sys/kernel/debug/usb/usbmon/0u >/run/usbmon &
trap 'kill $monitor' EXIT
monitor=$!
operations() { tail -n "+${1:-1}" /run/usbmon | sed -nE 's/.* S Bo:.* = \w{8} 0100(..)(..).*/\2\1/p' | sort -u | xargs; }

source tests/usb/backup.sh

step 'A second plan reads no file’s bytes'
mark=$(($(wc -l </run/usbmon) + 1))
albumen plan
asked=$(operations "$mark")
echo "$asked"
[[ $asked == *1007* ]] || fail 'usbmon did not see the listing'
[[ $asked != *1009* && $asked != *101b* ]] || fail 'the plan asked for GetObject or GetPartialObject'

step 'Only operations that read crossed the cable'
operations
[[ $(operations) == *1009* ]] || fail 'usbmon did not see the backup'
[[ $(operations) =~ ^(\ ?(100[1-57-9]|101b|980[35]))+$ ]] || fail 'another operation was sent'
same_files "$camera"
kill "$monitor"
trap - EXIT

step 'A user who may not open the device is told so'
# Root without the right to override permissions, since another user may not reach this Node or checkout.
chown 65534:65534 /dev/bus/usb/*/*
said=$(setpriv --bounding-set=-dac_override node bin/albumen.mjs --json phones 2>&1) || true
[[ $said == *no-permissions* ]] || fail "it said: $said"

step 'The reading half of the phone contract'
rm "$camera"/*
NO_COLOR=1 node node_modules/vitest/vitest.mjs run --config tests/usb/vitest.config.ts
step 'Passed'
