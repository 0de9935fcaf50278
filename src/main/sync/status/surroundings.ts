import type { PhoneInfo } from '../../../shared/phone.ts';
import type { Phone } from '../phone.ts';
import type { Look } from './look.ts';

/** A phone that this computer knows of, and the way to it if it is connected. */
export interface KnownPhone {
  info: PhoneInfo;
  /** The last look at it. */
  earlier?: Look;
  use?<T>(work: (phone: Phone) => Promise<T>): Promise<T>;
  /** Why it cannot be looked at, although it is connected. */
  obstacle?: string;
}

/** What the engine cannot find out for itself. */
export interface Surroundings {
  phones: readonly KnownPhone[];
  /** When the whole library was last verified. */
  verifiedAt: number | null;
}

export interface StatusRequest extends Surroundings {
  /** For how many milliseconds a size check stands, where each original takes a request of its own. */
  maxAge?: number;
  /** Hears of each phone that was looked at. */
  onLook?(phoneId: string, look: Look): void;
}
