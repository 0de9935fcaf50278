import { counted } from '../../shared/reasons.ts';
import { RECOVERED_ALBUM, type Rebuilt } from '../../shared/rebuilt.ts';

export function describeRebuilt({ replaced, photos, named, unnamed, failed }: Rebuilt): string[] {
  const outcome = replaced ? 'The database was rebuilt' : 'The database was sound, and is up to date';
  return [
    `${outcome}: the library has ${counted(photos, 'photo')}.`,
    named > 0 && `${counted(named, 'photo')} had no record, and came back without earlier versions or pins.`,
    unnamed > 0 && `${counted(unnamed, 'file')} had no record or name. See the album “${RECOVERED_ALBUM}”.`,
    failed.length > 0 && `${counted(failed.length, 'file')} had no record, and could not be read.`,
  ].filter((line) => line !== false);
}
