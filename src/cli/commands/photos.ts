import { entriesOf, headOf, type Photo } from '../../shared/photo.ts';
import { notEmpty } from '../arguments.ts';
import { photoJson, versionJson, versionLines, warnOfLastCopies } from '../copies.ts';
import { bytes, count, placeOf, table } from '../format.ts';
import { said } from '../session.ts';
import type { Subcommand } from '../subcommand.ts';

function placesOf(photo: Photo): string {
  const others = entriesOf(photo).filter(({ album }) => album !== photo.album);
  return [photo, ...others].map(placeOf).join(', also ');
}

export function addPhotos(program: Subcommand): void {
  program
    .command('photos')
    .description("list the library's live photos")
    .option('--album <album>', 'only those in this album and its subalbums', notEmpty)
    .onService('read', async (call, { album }: { album?: string }) => {
      const photos = await call('photos.all', album);
      await warnOfLastCopies(call);
      return {
        json: photos.map(photoJson),
        text: () =>
          table(
            ['ID', 'TAKEN', 'SIZE', 'PHOTO'],
            photos.map((photo) => [photo.id, photo.takenAt, bytes(headOf(photo).size), placesOf(photo)]),
            album === undefined ? 'The library has no photos yet.' : `${album} is empty.`,
          ),
      };
    });

  program
    .command('versions')
    .description("list a photo's versions, oldest first")
    .argument('<id>', "the photo's id")
    .onService('read', async (call, id: string) => {
      const { versions } = await call('photos.get', id);
      return { json: versions.map(versionJson), text: () => versionLines(versions) };
    });

  program
    .command('revert')
    .description('make an earlier version current again')
    .argument('<version>', "the version's id")
    .onService('write', async (call, versionId: string) => {
      const photo = await call('versions.revertById', versionId);
      const trashed = photo.versions.filter(({ state }) => state === 'trashed').length;
      const note = trashed > 0 ? ` The trash holds ${count(trashed, 'other version')} of it.` : '';
      return said(photoJson(photo), `${placeOf(photo)} is back at version ${versionId}.${note}`);
    });
}
