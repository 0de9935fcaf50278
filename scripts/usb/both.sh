# One phone with USB debugging and File transfer at once: adbd and umtp-responder as two interfaces of one device.
source scripts/usb/mtp.sh
VARIANTS=(umtp)
JOURNEY=both.sh
RIG=$PWD/scripts/phone-rig
PHONE=/run/adb-phone
export RIG_ADB_PORT=15038 ADB_LIBUSB=0

mkdir -p /sys/kernel/config/usb_gadget/mtp/functions/ffs.adb /dev/usb-ffs/adb
ln -s /sys/kernel/config/usb_gadget/mtp/{functions/ffs.adb,configs/c.1/}
mount -t functionfs -o uid=2000,gid=2000 adb /dev/usb-ffs/adb

start_adbd() {
  mkdir -p "$PHONE/storage/emulated/0" "$PHONE/data"
  printf '%s\n' ro.serialno=LABMTP 'ro.product.model=Lab Phone' ro.build.version.sdk=35 \
    sys.boot_completed=1 >"$PHONE/data/props"
  cp -a "$STORAGE"/. "$PHONE/storage/emulated/0"
  bash "$RIG" usb "$PHONE"
  until [[ -e /dev/usb-ffs/adb/ep1 ]]; do busybox sleep 0.5; done
}
