import type { Sources } from '../../common/sources.ts';
import type { Media } from '../../media/media.ts';
import type { Settings } from '../../shared/settings.ts';
import type { Index } from '../db/index.ts';
import type { Copies } from './copies/copies.ts';
import type { Follower } from './follower.ts';
import type { Library } from './library.ts';
import type { Phone } from './phone.ts';
import type { TestRecords } from './phone-tests.ts';
import type { TrialCache } from './scan/trial-cache.ts';

/** Everything the engine works with. */
export interface Context {
  readonly index: Index;
  readonly library: Library;
  readonly follower: Follower;
  readonly copies: Copies;
  readonly phoneTests: TestRecords;
  readonly trials: TrialCache;
  readonly media: Media;
  readonly sources: Sources;
  settings(): Settings;
}

export interface PhoneContext extends Context {
  readonly phone: Phone;
}
