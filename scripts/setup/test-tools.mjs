import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { cache, install, isDebian12, isRoot, Missing, onPath, root, supplyPackages } from './system.mjs';

const MEDIA_TOOLS = {
  ffmpeg: { apt: ['ffmpeg'], brew: 'ffmpeg', winget: 'Gyan.FFmpeg' },
  exiftool: { apt: ['libimage-exiftool-perl'], brew: 'exiftool', winget: 'OliverBetz.ExifTool' },
};

const DISK_TOOLS = { xfs_io: 'xfsprogs', 'mkfs.ext4': 'e2fsprogs', losetup: 'mount' };

/** The packages that the rig is compiled with, and a file of each. */
const RIG_BUILD_FILES = {
  'g++': '/usr/bin/g++',
  'libfuse3-dev': '/usr/include/fuse3/fuse.h',
  'libsqlite3-dev': '/usr/include/sqlite3.h',
};

export function supplyMediaTools() {
  for (const [program, packages] of Object.entries(MEDIA_TOOLS)) {
    if (!onPath(program)) supplyPackages('for the tests', packages);
  }
}

export function supplyBaselines() {
  if (!onPath('vipsthumbnail'))
    supplyPackages('for the benchmarks', { apt: ['libvips-tools'], brew: 'vips' });
}

/** What the drills make, mount and stop their disk images with. */
function supplyDiskTools() {
  const missing = Object.keys(DISK_TOOLS).filter((program) => !onPath(program));
  if (missing.length > 0)
    supplyPackages('for the power cuts', { apt: missing.map((name) => DISK_TOOLS[name]) });
}

export function supplyRig() {
  if (!isRoot || !isDebian12()) {
    console.error('The phone rig needs root on Debian 12, so nothing will run against the real adbd here.');
    return;
  }
  supplyDiskTools();
  const missing = Object.keys(RIG_BUILD_FILES).filter((name) => !existsSync(RIG_BUILD_FILES[name]));
  if (missing.length > 0) supplyPackages('for the phone rig', { apt: missing });
  if (!existsSync(join(cache, 'phone-rig/root/.complete'))) {
    console.error(`Installing the phone rig in ${cache}…`);
    // The rig finds Debian's mirror in apt's lists, which a new machine may not have.
    install('apt-get', ['update', '-qq']);
  }
  install('bash', [join(root, 'scripts/phone-rig'), 'install']);
}

/** Unlike the rig it is never skipped, since its one command tests nothing else. */
export function supplyUsbLab() {
  if (!isRoot || !isDebian12() || process.arch !== 'x64') {
    throw new Missing('The USB lab needs root on Debian 12, on x86-64. A container will do.');
  }
  const lab = join(root, 'scripts/usb-lab');
  if (spawnSync('bash', [lab, 'installed']).status === 0) return;
  console.error(`Installing QEMU and a kernel in ${cache}…`);
  install('apt-get', ['update', '-qq']);
  install('bash', [lab, 'install']);
}
