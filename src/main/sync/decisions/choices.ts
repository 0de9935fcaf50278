import type { QuarantineItem } from '../../../shared/decisions.ts';
import type { Hold } from '../../db/schema.ts';
import { type Catalogue, isReadable } from '../catalogue.ts';

type Choice = QuarantineItem['choices'][number];

const LEAVE: Choice = {
  choice: 'leave',
  label: 'Leave it out',
  effect: 'The file stays on the phone and is not backed up. You are not asked again.',
  needsPhone: false,
};

const FORGET: Choice = {
  choice: 'forget',
  label: 'Take it off this list',
  effect: 'No file is touched. If it is still on the phone, or comes back, you are asked again.',
  needsPhone: false,
};

const KEEP: Choice = {
  choice: 'keep',
  label: 'Keep it as the preview',
  effect:
    'It stays on the phone with its rating and tags. A later restore first saves it in the library’s album Rescued.',
  needsPhone: false,
};

const RETRY: Choice = {
  choice: 'retry',
  label: 'Try again',
  effect: 'The next backup sends it again.',
  needsPhone: false,
};

const SAVE: Choice = {
  choice: 'save',
  label: 'Save as a separate photo',
  effect: 'The library gets this file as a photo of its own. Nothing is replaced.',
  needsPhone: true,
};

const PUT_BACK: Choice = {
  choice: 'restore',
  label: 'Bring back the original',
  effect:
    'This file is saved in the library’s album Rescued, and then the original takes its place on the phone.',
  needsPhone: true,
};

const UNTRASH: Choice = {
  choice: 'restore',
  label: 'Restore to the library',
  effect: 'It comes back from the trash, with its checksum confirmed.',
  needsPhone: false,
};

const SEND_AGAIN: Choice = { ...UNTRASH, effect: 'It is backed up again from the phone.', needsPhone: true };

/** None of them destroys the only copy of any bytes. */
export function choicesFor(hold: Hold, catalogue: Catalogue): Choice[] {
  return [...remedies(hold, catalogue), hold.leftOut ? FORGET : LEAVE];
}

function remedies(hold: Hold, catalogue: Catalogue): Choice[] {
  const copy = catalogue.copy(hold.versionId);
  const readable = copy !== undefined && isReadable(copy);
  switch (hold.kind) {
    case 'mismatch':
    case 'refused':
      return [RETRY];
    case 'foreign-preview':
      return [SAVE];
    case 'retagged-preview':
      return readable ? [KEEP, SAVE, PUT_BACK] : [KEEP, SAVE];
    case 'altered-preview':
    case 'degraded':
      return readable ? [SAVE, PUT_BACK] : [SAVE];
    case 'deleted':
      return [readable ? UNTRASH : SEND_AGAIN];
  }
}
