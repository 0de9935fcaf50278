// Runs the journey in tests/usb over the lab's USB bus, in one virtual machine for each device of scripts/usb.
//
//   npm run test:usb [-- DEVICE [VARIANT...]]
import { mkdtempSync, readdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, delimiter, dirname, join } from 'node:path';
import { samplePhoto } from './samples/photo.ts';
import { run } from './setup/child.mjs';
import { root } from './setup/system.mjs';

const TAKEN = new Date('2024-05-01T10:00:00Z');
/** Long enough on the cable to pull it meanwhile. */
const LARGE = 20 * 2 ** 20;

async function writePhotos(dir: string): Promise<void> {
  const photos = {
    'small é.jpg': await samplePhoto({ seed: 1 }),
    // Padded, since the emulated core would be slow to decode so many real pixels.
    'large.jpg': Buffer.concat([await samplePhoto({ seed: 2 })], LARGE),
  };
  for (const [name, bytes] of Object.entries(photos)) {
    writeFileSync(join(dir, name), bytes);
    utimesSync(join(dir, name), TAKEN, TAKEN);
  }
}

process.chdir(root);
const devices = readdirSync('scripts/usb').map((file) => basename(file, '.sh'));
const [asked, ...variants] = process.argv.slice(2);
if (asked !== undefined && !devices.includes(asked)) {
  console.error(`"${asked}" is not one of: ${devices.join(', ')}.`);
  process.exit(2);
}

process.env.PATH = dirname(process.execPath) + delimiter + process.env.PATH;
const photos = mkdtempSync(join(tmpdir(), 'albumen-usb-'));
process.on('exit', () => rmSync(photos, { recursive: true, force: true }));
await writePhotos(photos);
for (const device of asked === undefined ? devices : [asked]) {
  const script = ['tests/usb/run.sh', device, photos, ...variants];
  const { code, signal, interrupted } = await run('bash', ['scripts/usb-lab', 'run', ...script]);
  console.log(`${device} ${code === 0 ? 'passed' : `failed with ${signal ?? code}`}.`);
  if (code !== 0) process.exitCode = 1;
  if (interrupted) break;
}
