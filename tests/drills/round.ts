import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { samplePhoto } from '../../scripts/samples/photo.ts';
import type { Random } from '../../scripts/samples/random.ts';
import { sampleVideo } from '../../scripts/samples/video.ts';
import { type Cli, createCli } from '../support/cli.ts';
import { CAMERA, LONG_AGO, writeAt } from '../support/files.ts';
import type { RigPhone } from '../support/rig.ts';
import { gatherEvidence } from './evidence.ts';
import { Ledger } from './ledger.ts';
import { type FileSystem, LoopDisk } from './loop-disk.ts';

/** More than one of the library's blocks. */
const LARGE = 4_500_000;

const [PHOTO, VIDEO] = await Promise.all([
  samplePhoto({ seed: 1, width: 800, height: 600 }),
  sampleVideo({ seed: 1, width: 320, height: 180, seconds: 1 }),
]);

export interface Task {
  /** The command that does it. */
  words: string[];
  /** Whether it ends with previews on the phone. */
  frees?: boolean;
  /** Its jobs all end at once, and need the phone only at first. It can be prepared again and again. */
  brief?: boolean;
  prepare?(round: Round): unknown;
}

/** In the order of a round. Each long task has more files than the engine handles at once. */
export const TASKS = {
  backup: {
    words: ['apply'],
    prepare: (round) =>
      round.shoot([...series('IMG', 36, 'jpg'), ...series('VID', 4, 'mp4'), ...series('RAW', 500, 'dng')]),
  },
  offload: { words: ['offload', CAMERA], frees: true },
  restore: { words: ['restore', CAMERA] },
  replace: {
    words: ['apply', '--approve', 'replace'],
    brief: true,
    prepare: (round) => round.shoot(series('IMG', 20, 'jpg')),
  },
  mirror: { words: ['apply'], prepare: (round) => round.mirror(series('OTHER', 48, 'dng')) },
} satisfies Record<string, Task>;

function series(prefix: string, count: number, extension: string) {
  return Array.from({ length: count }, (_, index) => `${prefix}_${index}.${extension}`);
}

interface RoundOptions {
  /** Puts the home, the library and the phone's storage each on a disk of its own. */
  fileSystem?: FileSystem;
  env?: NodeJS.ProcessEnv;
}

type Disks = Record<'home' | 'library' | 'phone', LoopDisk>;

async function mountDisks(rig: RigPhone, dir: string, fileSystem: FileSystem): Promise<Disks> {
  // A phone sees only what was mounted when it started.
  await rig.unplug();
  rmSync(rig.storage, { recursive: true });
  const phone = new LoopDisk(fileSystem, rig.storage);
  await rig.plug();
  const [home, library] = ['home', 'library'].map((name) => new LoopDisk(fileSystem, join(dir, name)));
  return { home, library, phone };
}

/** A new home and library, and an emptied phone. */
export class Round {
  readonly rig: RigPhone;
  readonly cli: Cli;
  readonly disks: Disks | undefined;
  readonly #random: Random;
  readonly #ledger = new Ledger();
  #mtime = LONG_AGO;

  static async begin(rig: RigPhone, random: Random, { fileSystem, env }: RoundOptions = {}) {
    rmSync(rig.hostPath(CAMERA), { recursive: true, force: true });
    const cli = await createCli({ env: { ...rig.env, ...env } });
    const round = new Round(rig, cli, random, fileSystem && (await mountDisks(rig, cli.dir, fileSystem)));
    writeAt(cli.home, 'settings.json', JSON.stringify({ previewEdge: 640 }));
    round.disks?.home.flush();
    round.shoot(['FIRST.jpg']);
    await cli.text('link', CAMERA, '--keep-days', '0');
    return round;
  }

  constructor(rig: RigPhone, cli: Cli, random: Random, disks?: Disks) {
    this.rig = rig;
    this.cli = cli;
    this.disks = disks;
    this.#random = random;
  }

  /** Leaves a copy of the home, the library and the phone's album, and returns its folder. */
  keep() {
    const kept = mkdtempSync(join(tmpdir(), 'albumen-drill-'));
    // A disk whose power is still cut cannot be read, and that must not hide the failure itself.
    spawnSync('cp', ['--archive', this.cli.home, this.cli.library, this.rig.hostPath(CAMERA), kept]);
    return kept;
  }

  remove() {
    for (const disk of Object.values(this.disks ?? {})) disk.remove();
    this.cli.remove();
  }

  /** Puts new content under each name. */
  shoot(names: string[]) {
    for (const name of names) {
      const bytes = this.#contentOf(name);
      this.rig.put(`${CAMERA}/${name}`, bytes, ++this.#mtime);
      this.#ledger.note(name, bytes, this.#mtime);
    }
    this.disks?.phone.flush();
  }

  /** Has another computer back up another phone's files, then makes the album a mirror. */
  async mirror(names: string[]) {
    const folder = join(this.cli.dir, 'other phone');

    for (const name of names) {
      const bytes = this.#contentOf(name);
      writeAt(join(folder, CAMERA), name, bytes, LONG_AGO);
      this.#ledger.note(name, bytes, LONG_AGO, false);
    }
    const other = await createCli({ folder, env: { ALBUMEN_LIBRARY: this.cli.library } });
    try {
      await other.text('link', CAMERA);
      await other.text('apply');
    } finally {
      other.remove();
    }
    await this.cli.text('link', CAMERA, '--mode', 'mirror');
  }

  /** What is wrong now. Once a task is `finished`, so is anything it left undone or lying about. */
  async inspect(finished?: Task) {
    const evidence = gatherEvidence(this.rig.hostPath(CAMERA), this.cli.library);
    const losses = await this.#ledger.losses(evidence);
    return finished ? [...losses, ...this.#ledger.leftovers(evidence, finished.frees ?? false)] : losses;
  }

  /** Noise, in a real JPEG's comment or a real video's free box where the name calls for one. */
  #contentOf(name: string) {
    const size = /_7\.dng$|_1\.mp4$/.test(name) ? LARGE : Math.round(this.#random.between(40_000, 65_000));
    const noise = createHash('shake128', { outputLength: size })
      .update(String(this.#random.between(0, 1)))
      .digest();
    if (name.endsWith('.jpg')) {
      noise.writeUInt16BE(0xfffe);
      noise.writeUInt16BE(size - 2, 2);
      return Buffer.concat([PHOTO.subarray(0, 2), noise, PHOTO.subarray(2)]);
    }
    if (!name.endsWith('.mp4')) return noise;
    noise.writeUInt32BE(size);
    noise.write('free', 4);
    return Buffer.concat([VIDEO, noise]);
  }
}
