import { Mutex } from 'async-mutex';
import { hasCode } from '../../../shared/errors.ts';
import type { Unworded, Warning } from '../../../shared/plan.ts';
import type { Reason } from '../../../shared/reasons.ts';
import type { Action } from '../../db/action.ts';
import { Refused } from '../failures.ts';
import { volumeOf } from '../paths.ts';
import type { Phone } from '../phone.ts';

/** A phone with no space at all misbehaves. */
const USABLE_SHARE = 0.95;
/** After this many previews in a row have found no room on a volume, no more are made for it. */
const MOST_REFUSALS = 16;
/** A file takes whole blocks, and its name some more. */
const SLACK = 16_384;

/** Free space on a phone's volumes, read once and then reserved by each job. */
export class FreeSpace {
  readonly #phone: Phone;
  readonly #volumes = new Map<string, Promise<{ free: number }>>();
  /** By volume: the sizes of the previews that found no room since one last did. */
  readonly #refused = new Map<string, number[]>();
  readonly #alone = new Mutex();

  constructor(phone: Phone) {
    this.#phone = phone;
  }

  /** Runs `write` only if all of the action's bytes fit beside the file that they displace. */
  async reserve(action: Action, write: () => Promise<void>): Promise<void> {
    const volume = await this.#volume(action.album);
    if (action.size > volume.free) throw new Refused('phone-full', shortfall(action.size, volume.free));
    volume.free -= action.size;
    try {
      await write();
      volume.free += action.file?.size ?? 0;
    } catch (error) {
      volume.free += action.size;
      throw error;
    }
  }

  /** Refuses an offload whose volume has turned out to take no preview. */
  requireRoomForPreview({ album }: Action): void {
    const sizes = this.#refused.get(volumeOf(album)) ?? [];
    if (sizes.length >= MOST_REFUSALS) throw new Refused('phone-full', noRoomForPreview(Math.min(...sizes)));
  }

  /**
   * Writes a preview, which needs room beside its original. Those that find none try again one at a time, since each
   * swap makes room for the next, and once more after the rest, of which one may be small enough to start.
   */
  async makeWay({ album }: Action, size: number, write: (alone: boolean) => Promise<void>): Promise<void> {
    const volume = volumeOf(album);
    const fits = async (alone: boolean): Promise<boolean> => {
      try {
        await write(alone);
        this.#refused.delete(volume);
        return true;
      } catch (error) {
        if (!hasCode(error, 'phone-full')) throw error;
        return false;
      }
    };
    const fitsAlone = (): Promise<boolean> => this.#alone.runExclusive(() => fits(true));
    if ((await fits(false)) || (await fitsAlone()) || (await fitsAlone())) return;
    this.#refused.set(volume, [...(this.#refused.get(volume) ?? []), size]);
    throw new Refused('phone-full', noRoomForPreview(size));
  }

  /** One for each volume that cannot take a first preview, or all that a plan would bring to it. */
  async warnings(actions: readonly Action[]): Promise<Unworded<Warning>[]> {
    const fetches = actions.filter(({ kind }) => kind === 'restore' || kind === 'download');
    const warnings: Unworded<Warning>[] = [];
    const offloads = actions.filter(({ kind }) => kind === 'offload');
    for (const onVolume of Map.groupBy(offloads, ({ album }) => volumeOf(album)).values()) {
      const needed = onVolume.reduce((least, { size, frees = 0 }) => Math.min(least, size - frees), Infinity);
      const { free } = await this.#volume(onVolume[0]?.album ?? '.');
      if (needed > free) warnings.push({ kind: 'phone-full', because: noRoomForPreview(needed) });
    }
    for (const onVolume of Map.groupBy(fetches, ({ album }) => volumeOf(album)).values()) {
      const needed = onVolume.reduce((sum, { size, file }) => sum + size - (file?.size ?? 0), 0);
      const { free } = await this.#volume(onVolume[0]?.album ?? '.');
      if (needed > free) warnings.push({ kind: 'phone-full', because: shortfall(needed, free) });
    }
    return warnings;
  }

  #volume(folder: string): Promise<{ free: number }> {
    const volume =
      this.#volumes.get(volumeOf(folder)) ??
      this.#phone.freeSpace(folder).then((free) => ({ free: free * USABLE_SHARE }));
    this.#volumes.set(volumeOf(folder), volume);
    return volume;
  }
}

function shortfall(needed: number, free: number): Reason {
  return { code: 'phone-full', needed, free: Math.floor(free) };
}

export function noRoomForPreview(size: number): Reason {
  return { code: 'no-room-for-preview', needed: size + SLACK };
}
