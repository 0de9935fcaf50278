import type { PhotoQuery } from '../../../shared/ipc/photos.ts';
import { mediaKindOf } from '../../../shared/media-kind.ts';
import { entriesOf, headOf, type Photo } from '../../../shared/photo.ts';
import { plain, searchWords } from '../search-words.ts';
import { takeDates, type WrittenDate } from './written-dates.ts';

type Test = (photo: Photo) => boolean;

export function matching({ search, kind, locale }: PhotoQuery): Test {
  const { dates, rest } = takeDates(search, locale);
  const tests = [
    ...dates.map(dateTest),
    ...searchWords(rest).map((word) => named((name) => name.includes(word))),
  ];
  if (kind === 'damaged') tests.unshift((photo) => headOf(photo).damaged);
  else if (kind !== 'all') tests.unshift((photo) => mediaKindOf(photo.name) === kind);
  return (photo) => tests.every((test) => test(photo));
}

/** Whether any of a photo's names or albums fits. */
function named(fits: (name: string) => boolean): Test {
  return (photo) => entriesOf(photo).some(({ name, album }) => fits(plain(name)) || fits(plain(album)));
}

function dateTest({ text, covers }: WrittenDate): Test {
  // Cameras' names are full of digits, so a date counts in a name only where it stands alone.
  const alone = new RegExp(`(?<!\\d(?=\\d))${plain(text).replace(/[^\p{L}\d]/gu, '\\$&')}(?!(?<=\\d)\\d)`);
  const inName = named((name) => alone.test(name));
  return (photo) => covers(photo.takenAt) || inName(photo);
}
