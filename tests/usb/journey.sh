# Backs up, frees and restores a phone, and pulls its cable in the middle of a file each way. Sourced by run.sh.
source tests/usb/backup.sh

step 'An offload leaves smaller previews'
albumen offload DCIM/Camera
for photo in "$photos"/*; do
  (($(stat -c %s "$camera/${photo##*/}") < $(stat -c %s "$photo"))) || fail "${photo##*/} is no smaller"
done
same_files "$album"
cp -r "$camera" "$work/previews"

step 'A pull during the restore leaves each photo whole'
pull_during "$camera" restore DCIM/Camera
for photo in "$photos"/*; do
  name=${photo##*/}
  cmp -s "$camera/$name" "$work/previews/$name" || cmp "$camera/$name" "$photo" || fail "$name is not whole"
done

step 'The restore finishes after a replug, byte for byte and with no hidden file left'
plug_phone
albumen restore DCIM/Camera
same_files "$camera"
same_files "$album"
step 'Passed'
