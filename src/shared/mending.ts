// Putting good bytes back in the place of a damaged or missing version.

import type { Source } from './good-bytes.ts';
import type { Reason } from './reasons.ts';

/** What came of trying to mend one version. */
export interface Mending {
  photoId: string;
  versionId: string;
  album: string;
  name: string;
  /** The library has it whole, and it has just been read back. */
  mended: boolean;
  /** Null if no good bytes were found, or none were needed. */
  from: Source | null;
  because: Reason;
  /** `because`, as a sentence. */
  reason: string;
}
