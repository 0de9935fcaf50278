import type { Command } from 'commander';
import { headOf } from '../../shared/photo.ts';
import { photoJson, versionJson, versionLines, warnOfLastCopies } from '../copies.ts';
import { bytes, placeOf, table } from '../format.ts';
import { inSession } from '../session.ts';

export function addPhotos(program: Command): void {
  program
    .command('photos')
    .description("list the library's live photos")
    .action((_options, command: Command) =>
      inSession(command, 'read', async (call) => {
        const photos = await call('photos.all');
        await warnOfLastCopies(call);
        return {
          json: photos.map(photoJson),
          text: () =>
            table(
              ['ID', 'TAKEN', 'SIZE', 'PHOTO'],
              photos.map((photo) => [photo.id, photo.takenAt, bytes(headOf(photo).size), placeOf(photo)]),
              'The library has no photos yet.',
            ),
        };
      }),
    );

  program
    .command('versions')
    .description("list a photo's versions, oldest first")
    .argument('<id>', "the photo's id")
    .action((id: string, _options, command: Command) =>
      inSession(command, 'read', async (call) => {
        const { versions } = await call('photos.get', id);
        return { json: versions.map(versionJson), text: () => versionLines(versions) };
      }),
    );

  program
    .command('revert')
    .description('make an earlier version current again')
    .argument('<version>', "the version's id")
    .action((versionId: string, _options, command: Command) =>
      inSession(command, 'write', async (call) => {
        const photo = await call('versions.revertById', versionId);
        return { json: photoJson(photo), text: () => [`${placeOf(photo)} is back at version ${versionId}.`] };
      }),
    );
}
