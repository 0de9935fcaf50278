# A phone with USB debugging, for a script that scripts/usb-lab runs: phone-rig's adbd on the lab's bus.
# Source it from the project's root. Each kind of device has a file like this one, which defines:
#
#   VARIANTS        the ways to connect it, each of which is tested
#   JOURNEY         the file in tests/usb that tests it
#   new_phone WAY   makes an empty phone, whose files are under $STORAGE
#   plug_phone      connects the cable, and returns once the computer can use the phone
#   describe_phone  prints how the computer sees it, and fails if that is not the way asked for
#   unplug_phone    pulls the cable
#   end_phone       stops all that the others started, in whatever state it is

VARIANTS=(libusb native)
JOURNEY=journey.sh
RIG=$PWD/scripts/phone-rig
PHONE=/run/phone
STORAGE=$PHONE/storage/emulated/0
export ANDROID_ADB_SERVER_PORT=15037 RIG_ADB_PORT=15037

new_phone() {
  case $1 in
    libusb) export ADB_LIBUSB=1 ;;
    native) export ADB_LIBUSB=0 ;;
    *) echo "\"$1\" is not one of: ${VARIANTS[*]}." && return 1 ;;
  esac
  mkdir -p "$STORAGE" "$PHONE/data"
  printf '%s\n' ro.serialno=LABADB 'ro.product.model=Lab Phone' ro.build.version.sdk=35 \
    sys.boot_completed=1 rig.java_ms=0 rig.scan_ms=0 >"$PHONE/data/props"
}

plug_phone() {
  bash "$RIG" usb "$PHONE"
  plug adb || { cat "$PHONE/adbd.log" && return 1; }
  # libusb hears of a new device from udev, which the guest does not run. A new server lists the bus afresh.
  ((ADB_LIBUSB == 0)) || bash "$RIG" stop
  timeout 120 bash "$RIG" adb wait-for-usb-device 2>/dev/null || { echo 'adb did not find the phone' && return 1; }
}

describe_phone() {
  local port=usb:1-1
  # Only the way the port is printed tells adb's back ends apart.
  ((ADB_LIBUSB == 0)) || port=1-1
  bash "$RIG" adb devices -l | grep -F "device $port "
  # Albumen picks a phone by its port where the serial is missing or shared.
  [[ $(bash "$RIG" adb -s "$port" get-state) == device ]]
}

unplug_phone() { unplug adb; }

end_phone() {
  unplug_phone 2>/dev/null
  bash "$RIG" stop
  # The record of adbd stays, so that the next connection ends it.
  rm -rf "$PHONE"/{storage,data}
}

gadget adb 0x18d1 0x4ee7
