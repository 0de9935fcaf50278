import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cache, install, isRoot, onPath, root, supplyPackages } from './system.mjs';

const MEDIA_TOOLS = {
  ffmpeg: { apt: ['ffmpeg'], brew: 'ffmpeg', winget: 'Gyan.FFmpeg' },
  exiftool: { apt: ['libimage-exiftool-perl'], brew: 'exiftool', winget: 'OliverBetz.ExifTool' },
};

export function supplyMediaTools() {
  for (const [program, packages] of Object.entries(MEDIA_TOOLS)) {
    if (!onPath(program)) supplyPackages('for the tests', packages);
  }
}

export function supplyRig() {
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
