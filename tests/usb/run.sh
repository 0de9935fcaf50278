#!/usr/bin/env bash
# run.sh DEVICE PHOTOS [VARIANT...], inside scripts/usb-lab: the journey once for each variant of the device.
# They share one boot and Node's compile cache, which are much of the time.
set -uo pipefail
source "scripts/usb/$1.sh"
photos=$2
shift 2
(($#)) || set -- "${VARIANTS[@]}"
export NODE_COMPILE_CACHE=/run/compiled
status=0
for variant; do
  echo "# $variant"
  (source "tests/usb/$JOURNEY")
  (($? == 0)) || { status=1 && echo "# $variant failed"; }
  end_phone
done
exit "$status"
