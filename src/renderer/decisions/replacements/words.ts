import type { WaitingEdits } from '../../../shared/photo.ts';

const KEPT = {
  version: 'among the photo’s versions',
  stacked: 'stacked under the photo and in no album',
  beside: 'beside the photo and in no album',
};

export const ONLY_ON_PHONE =
  'This server cannot store an edit that you don’t keep: it is not backed up until the server is updated.';

/** Where an edit is, or will be, if it is not approved. */
export function whereKept(waitingEdits: WaitingEdits, stored: boolean): string {
  if (!waitingEdits) return ONLY_ON_PHONE;
  return stored
    ? `Your library has the edit, ${KEPT[waitingEdits]}.`
    : `Any answer backs the edit up. If you keep the old one, it is stored ${KEPT[waitingEdits]}.`;
}
