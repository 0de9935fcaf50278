import { Info } from 'luxon';
import type { PhotoQuery } from '../../../shared/ipc/photos.ts';
import { mediaKindOf } from '../../../shared/media-kind.ts';
import { entriesOf, headOf, type Photo } from '../../../shared/photo.ts';
import { plain, searchWords } from '../search-words.ts';

type Test = (photo: Photo) => boolean;

const MONTHS = Info.months('long', { locale: 'en' }).map(plain);
const DATE = /^(19|20)\d\d(-\d\d){0,2}$/;

export function matching({ search, kind }: PhotoQuery): Test {
  const tests = searchWords(search).map(wordTest);
  if (kind === 'damaged') tests.unshift((photo) => headOf(photo).damaged);
  else if (kind !== 'all') tests.unshift((photo) => mediaKindOf(photo.name) === kind);
  return (photo) => tests.every((test) => test(photo));
}

function namesOf(photo: Photo): string[] {
  return photo.alsoIn ? entriesOf(photo).map(({ name }) => name) : [photo.name];
}

function wordTest(word: string): Test {
  // Cameras' names are full of digits, so a year counts in a name only where it stands alone.
  if (DATE.test(word)) {
    const alone = new RegExp(`(?<!\\d)${word}(?!\\d)`);
    return (photo) => photo.takenAt.startsWith(word) || namesOf(photo).some((name) => alone.test(name));
  }
  const month = MONTHS.findIndex((name) => name === word || name.slice(0, 3) === word) + 1;
  return (photo) =>
    Number(photo.takenAt.slice(5, 7)) === month || namesOf(photo).some((name) => plain(name).includes(word));
}
