import type { Command } from 'commander';
import { headOf, type Photo, rivalsOf, type Version } from '../../shared/photo.ts';
import { photoJson, versionJson, versionLines } from '../copies.ts';
import { placeOf, section } from '../format.ts';
import { inSession } from '../session.ts';

export function addConflicts(program: Command): void {
  const conflicts = program.command('conflicts').description('photos that were edited in two places');

  conflicts
    .command('list')
    .description('list them, with their rival versions')
    .action((_options, command: Command) =>
      inSession(command, 'read', async (call) => {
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
      }),
    );

  conflicts
    .command('settle')
    .description('keep one version and send its rivals to the trash, or keep each as a photo')
    .argument('<id>', "the photo's id")
    .argument('<keep>', 'a version\'s id, or "both"')
    .action((id: string, keep: string, _options, command: Command) =>
      inSession(command, 'write', async (call) => {
        await call('conflicts.settleById', { photoId: id, keep });
        const photo = await call('photos.get', id);
        return { json: photoJson(photo), text: () => [`Settled ${placeOf(photo)}: kept ${keep}.`] };
      }),
    );
}

function choicesOf(photo: Photo): Version[] {
  return [headOf(photo), ...rivalsOf(photo)];
}
