import { Info } from 'luxon';
import type { PhotoQuery } from '../../../shared/ipc/photos.ts';
import { mediaKindOf } from '../../../shared/media-kind.ts';
import { albumsOf, headOf, type Photo } from '../../../shared/photo.ts';
import { plain, searchWords } from '../search-words.ts';

type Test = (photo: Photo) => boolean;

const MONTHS = Info.months('long', { locale: 'en' }).map(plain);
const DATE = /^(19|20)\d\d(-\d\d){0,2}$/;

export function matching({ search, kind, album }: PhotoQuery): Test {
  const tests = searchWords(search).map(wordTest);
  if (kind === 'damaged') tests.unshift((photo) => headOf(photo).damaged);
  else if (kind !== 'all') tests.unshift((photo) => mediaKindOf(photo.name) === kind);
  if (album !== undefined) tests.unshift((photo) => albumsOf(photo).includes(album));
  return (photo) => tests.every((test) => test(photo));
}

function wordTest(word: string): Test {
  // Cameras' names are full of digits, so a year counts in a name only where it stands alone.
  if (DATE.test(word)) {
    const alone = new RegExp(`(?<!\\d)${word}(?!\\d)`);
    return ({ takenAt, name }) => takenAt.startsWith(word) || alone.test(name);
  }
  const month = MONTHS.findIndex((name) => name === word || name.slice(0, 3) === word) + 1;
  return ({ takenAt, name }) => Number(takenAt.slice(5, 7)) === month || plain(name).includes(word);
}
