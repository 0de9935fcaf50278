import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cache, install, isRoot, onPath, root, supplyPackages } from './system.mjs';

const MEDIA_TOOLS = {
  ffmpeg: { apt: ['ffmpeg'], brew: 'ffmpeg', winget: 'Gyan.FFmpeg' },
  exiftool: { apt: ['libimage-exiftool-perl'], brew: 'exiftool', winget: 'OliverBetz.ExifTool' },
};

const DISK_TOOLS = { xfs_io: 'xfsprogs', 'mkfs.ext4': 'e2fsprogs', losetup: 'mount' };

export function supplyMediaTools() {
  for (const [program, packages] of Object.entries(MEDIA_TOOLS)) {
    if (!onPath(program)) supplyPackages('for the tests', packages);
  }
}

/** What the drills make, mount and stop their disk images with. */
function supplyDiskTools() {
  if (!isRoot || !isDebian12()) return;
  const missing = Object.keys(DISK_TOOLS).filter((program) => !onPath(program));
  if (missing.length > 0)
    supplyPackages('for the power cuts', { apt: missing.map((name) => DISK_TOOLS[name]) });
}

export function supplyRig() {
  supplyDiskTools();
  if (existsSync(join(cache, 'phone-rig/root/.complete'))) return;
  if (!isRoot || !isDebian12()) {
    console.error('The phone rig needs root on Debian 12, so nothing will run against the real adbd here.');
    return;
  }
  if (!onPath('g++')) supplyPackages('for the phone rig', { apt: ['g++'] });
  console.error(`Installing the phone rig in ${cache}…`);
  // The rig finds Debian's mirror in apt's lists, which a new machine may not have.
  install('apt-get', ['update', '-qq']);
  install('bash', [join(root, 'scripts/phone-rig'), 'install']);
}

function isDebian12() {
  return existsSync('/etc/debian_version') && readFileSync('/etc/debian_version', 'utf8').startsWith('12.');
}
