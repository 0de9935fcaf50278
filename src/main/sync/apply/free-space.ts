import type { Unworded, Warning } from '../../../shared/plan.ts';
import type { Reason } from '../../../shared/reasons.ts';
import type { Action } from '../../db/action.ts';
import { Refused } from '../failures.ts';
import { volumeOf } from '../paths.ts';
import type { Phone } from '../phone.ts';

/** A phone with no space at all misbehaves. */
const USABLE_SHARE = 0.95;

/** Free space on a phone's volumes, read once and then reserved by each job. */
export class FreeSpace {
  readonly #phone: Phone;
  readonly #volumes = new Map<string, Promise<{ free: number }>>();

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

  /** One for each volume that cannot take all that a plan would bring to it. */
  async warnings(actions: readonly Action[]): Promise<Unworded<Warning>[]> {
    const fetches = actions.filter(({ kind }) => kind === 'restore' || kind === 'download');
    const warnings: Unworded<Warning>[] = [];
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
