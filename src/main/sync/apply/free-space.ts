import prettyBytes from 'pretty-bytes';
import { AlbumenError } from '../../../shared/errors.ts';
import type { Warning } from '../../../shared/plan.ts';
import type { Action } from '../../db/action.ts';
import { volumeOf } from '../paths.ts';
import type { Phone } from '../phone.ts';

/** A phone with no space at all misbehaves. */
const USABLE_SHARE = 0.95;
const ADVICE = 'Make room on the phone, or choose fewer files.';

/** Free space on a phone's volumes, asked for once and then shared out among jobs. */
export class FreeSpace {
  readonly #phone: Phone;
  readonly #volumes = new Map<string, Promise<{ free: number }>>();

  constructor(phone: Phone) {
    this.#phone = phone;
  }

  /** Runs `write` only if all of the action's bytes fit beside the file that they displace. */
  async reserve(action: Action, write: () => Promise<void>): Promise<void> {
    const volume = await this.#volume(action.album);
    if (action.size > volume.free)
      throw new AlbumenError('phone-full', shortfall(action.size, volume.free), ADVICE);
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
  async warnings(actions: readonly Action[]): Promise<Warning[]> {
    const fetches = actions.filter(({ kind }) => kind === 'restore' || kind === 'download');
    const warnings: Warning[] = [];
    for (const onVolume of Map.groupBy(fetches, ({ album }) => volumeOf(album)).values()) {
      const needed = onVolume.reduce((sum, { size, file }) => sum + size - (file?.size ?? 0), 0);
      const { free } = await this.#volume(onVolume[0]?.album ?? '.');
      if (needed > free)
        warnings.push({ kind: 'phone-full', message: `${shortfall(needed, free)} ${ADVICE}` });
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

function shortfall(needed: number, free: number): string {
  return `There is not enough free space on the phone: ${prettyBytes(needed)} is needed and ${prettyBytes(Math.floor(free))} can be used.`;
}
