import { headOf, type Photo, rivalsOf, type Version } from '../../shared/photo.ts';
import { photoJson, versionJson, versionLines } from '../copies.ts';
import { placeOf, section } from '../format.ts';
import { said } from '../session.ts';
import type { Subcommand } from '../subcommand.ts';

export function addConflicts(program: Subcommand): void {
  const conflicts = program.command('conflicts').description('photos that were edited in two places');

  conflicts
    .command('list')
    .description('list them, with their rival versions')
    .onService('read', async (call) => {
      const photos = await call('conflicts.all');
      return {
        json: photos.map((photo) => ({ ...photoJson(photo), versions: choicesOf(photo).map(versionJson) })),
        text: () =>
          photos.length === 0
            ? ['There are no conflicts.']
            : photos.flatMap((photo) =>
                section(`${photo.id}  ${placeOf(photo)}`, versionLines(choicesOf(photo))),
              ),
      };
    });

  conflicts
    .command('settle')
    .description('keep one version and send its rivals to the trash, or keep each as a photo')
    .argument('<id>', "the photo's id")
    .argument('<keep>', 'a version\'s id, or "both"')
    .onService('write', async (call, id: string, keep: string) => {
      await call('conflicts.settleById', { photoId: id, keep });
      const photo = await call('photos.get', id);
      return said(photoJson(photo), `Settled ${placeOf(photo)}: kept ${keep}.`);
    });
}

function choicesOf(photo: Photo): Version[] {
  return [headOf(photo), ...rivalsOf(photo)];
}
