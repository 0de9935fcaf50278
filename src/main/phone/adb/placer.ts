import { batched } from '../../../common/batched.ts';
import { KeyedQueue } from '../../../common/keyed-queue.ts';
import type { Expected } from '../../../shared/phone.ts';
import { folderOf, foldName } from '../../sync/paths.ts';
import { GROUP_SIZE, type Placement } from '../../sync/phone.ts';
import { disconnected } from '../failures.ts';
import { isTopFolder } from '../paths.ts';
import type { Link } from './link.ts';
import { quote, type Shell, type ShellResult } from './shell.ts';
import { absolute, checkExit, EXIT, requireVolume, writeFailure } from './storage.ts';
import { pairTag, placeScript, removeScript, verdictsIn } from './swap-scripts.ts';
import { Refusal, send, stat } from './sync.ts';
import { SyncPool } from './sync-pool.ts';

/** adbd refuses a command of about 64 KiB. */
const MOST_SCRIPT_BYTES = 50_000;

/** Changes a phone's files. Files of one folder that are placed in the same turn of the event loop share a script. */
export class Placer {
  readonly #shell: Shell;
  readonly #pushes: SyncPool;
  /** By case-folded path or pair of paths. */
  readonly #scripts = new KeyedQueue();

  /** A script hashes one file at a time, so two groups that are ready together must stay apart. */
  readonly place = batched(
    async (placements: readonly Placement[]) => {
      const folders = Map.groupBy(placements, ({ path }) => folderOf(path));
      const placing = [...folders].flatMap(([folder, inside]) => [...this.#placeIn(folder, inside)]);
      const byPlacement = new Map(placing);
      return placements.map((placement) => byPlacement.get(placement));
    },
    { maxBatchSize: GROUP_SIZE },
  );

  constructor(link: Link, shell: Shell) {
    this.#shell = shell;
    this.#pushes = new SyncPool(link);
  }

  async remove(file: Expected, kept: Expected): Promise<boolean> {
    const result = await this.#runExclusively([pairTag(file.path, kept.path)], removeScript(file, kept));
    if (result.code === EXIT.stale) return false;
    checkExit(result, file.path);
    return true;
  }

  /** Each succeeds or fails by itself. */
  #placeIn(folder: string, placements: Placement[]): Map<Placement, Promise<void>> {
    const prepared = this.#prepareFolder(folder);
    const pushes = placements.map(async (placement) => {
      const made = await prepared;
      if (made) checkExit(made, placement.path);
      await this.#push(placement);
    });
    const swapped = Promise.allSettled(pushes).then((results) =>
      this.#swap(placements.filter((_, index) => results[index]?.status === 'fulfilled')),
    );
    const finish = async (placement: Placement, index: number): Promise<void> => {
      const verdict = (await swapped).get(placement);
      await pushes[index];
      // A script that died may have got further than it could say.
      if (!verdict) throw disconnected();
      checkExit(verdict, placement.path, placement.replaces?.path);
    };
    return new Map(placements.map((placement, index) => [placement, finish(placement, index)]));
  }

  async #swap(placements: Placement[]): Promise<Map<Placement, ShellResult | undefined>> {
    if (placements.length === 0) return new Map();
    const script = placeScript(placements);
    if (placements.length > 1 && Buffer.byteLength(script) > MOST_SCRIPT_BYTES) {
      const half = placements.length >> 1;
      const first = await this.#swap(placements.slice(0, half));
      return new Map([...first, ...(await this.#swap(placements.slice(half)))]);
    }
    const keys = placements.map(({ path }) => foldName(path));
    const verdicts = verdictsIn((await this.#runExclusively(keys, script)).stdout);
    return new Map(placements.map((placement, index) => [placement, verdicts.get(index)]));
  }

  /** A push would create the folder by itself, even on an empty mount point. One that exists needs no shell. */
  async #prepareFolder(folder: string): Promise<ShellResult | undefined> {
    if (!isTopFolder(folder) && (await this.#pushes.use((wire) => stat(wire, absolute(folder))))) return;
    return this.#shell(`${requireVolume(folder)}\nmkdir -p ${quote(absolute(folder))}`);
  }

  async #push({ path, temporaryPath, content, mtime }: Placement): Promise<void> {
    try {
      await this.#pushes.use((wire) => send(wire, absolute(temporaryPath), content, mtime));
    } catch (error) {
      // If the phone has gone, that is the error to report: the temporary file may remain.
      await this.#shell(`rm -f ${quote(absolute(temporaryPath))}`);
      throw error instanceof Refusal ? writeFailure(path, error.message) : error;
    }
  }

  /** Runs scripts that share a key one at a time, or two swaps could both find a name free. */
  #runExclusively(keys: string[], script: string): Promise<ShellResult> {
    return this.#scripts.run(keys, () => this.#shell(script));
  }
}
