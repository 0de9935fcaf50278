// Which kinds of file may be freed. Previews of every kind are recognised and restored whatever is chosen.

import { isRaw, isScreenshot, type MediaKind, mediaKindOf } from '../../shared/media-kind.ts';
import type { Reason } from '../../shared/reasons.ts';
import type { Settings } from '../../shared/settings.ts';
import { previewNameOf } from './names.ts';

export type ChosenKinds = Pick<Settings, 'freeScreenshots' | 'freeRaws'>;

/** Files of one kind have previews that are made alike. */
export function previewKindOf(name: string): MediaKind | 'screenshot' | 'raw' | undefined {
  if (isScreenshot(name)) return 'screenshot';
  return isRaw(name) ? 'raw' : mediaKindOf(name);
}

export function whyKindStays(name: string, chosen: ChosenKinds): Reason | undefined {
  const kind = previewKindOf(name);
  if (!kind) return { code: 'name-has-no-preview' };
  if (kind === 'screenshot' && !chosen.freeScreenshots) return { code: 'screenshots-not-chosen' };
  if (kind === 'raw' && chosen.freeRaws === 'off') return { code: 'raws-not-chosen' };
  return previewNameOf(name) ? undefined : { code: 'kind-has-no-preview' };
}
