# A phone set to File transfer, as either of two MTP responders. adb.sh says what the functions are for.
#
#   umtp  umtp-responder on the lab's bus, which answers as Android does
#   qemu  QEMU's own device, which has no Android extensions, hides dot names and garbles all but ASCII

VARIANTS=(umtp qemu)
JOURNEY=read-only.sh
# Nothing listens there, as on a computer without adb.
export ANDROID_ADB_SERVER_PORT=15037

new_phone() {
  export RESPONDER=$1
  case $1 in
    umtp) STORAGE=/run/phone PORT=1-1 ;;
    qemu) STORAGE=/run/job/mtp PORT=2-1 ;;
    *) echo "\"$1\" is not one of: ${VARIANTS[*]}." && return 1 ;;
  esac
  export STORAGE PORT
  mkdir -p "$STORAGE/DCIM"
}

plug_phone() {
  [[ $RESPONDER == umtp ]] || { plug_qemu; return; }
  stop_responder
  umtprd >/run/umtprd.log 2>&1 &
  echo $! >/run/umtprd.pid
  disown
  plug mtp || { cat /run/umtprd.log && return 1; }
}

describe_phone() {
  cat "/sys/bus/usb/devices/$PORT"/{product,serial}
  [[ $(<"/sys/bus/usb/devices/$PORT:1.0/bInterfaceClass") == 06 ]]
}

unplug_phone() { if [[ $RESPONDER == umtp ]]; then unplug mtp; else unplug_qemu; fi; }

stop_responder() {
  [[ -s /run/umtprd.pid ]] || return 0
  kill -KILL "$(</run/umtprd.pid)" 2>/dev/null || true
  rm /run/umtprd.pid
  while [[ -e /dev/usb-ffs/mtp/ep1 ]]; do busybox sleep 0.1; done
}

end_phone() {
  { unplug mtp; unplug_qemu; } 2>/dev/null || true
  stop_responder
  # QEMU's files stay until power-off: it hung when folders of an unplugged device were removed.
  rm -rf /run/phone
}

cat >/etc/umtprd/umtprd.conf <<'CONF'
storage "/run/phone" "Internal storage" "rw"
manufacturer "Albumen"
product "Lab Phone"
serial "LABMTP"
interface "MTP"
loop_on_disconnect 1
usb_class 0x6
usb_subclass 0x1
usb_protocol 0x1
usb_functionfs_mode 0x1
usb_dev_path "/dev/usb-ffs/mtp/ep0"
usb_epin_path "/dev/usb-ffs/mtp/ep1"
usb_epout_path "/dev/usb-ffs/mtp/ep2"
usb_epint_path "/dev/usb-ffs/mtp/ep3"
usb_max_packet_size 0x200
CONF
gadget mtp 0x1d6b 0x0100
export -f plug_phone unplug_phone stop_responder
