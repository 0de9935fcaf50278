import type { Arranged } from '../../shared/arranging.ts';
import { notEmpty } from '../arguments.ts';
import { FAILED } from '../exit.ts';
import { bytes, count, problemLines } from '../format.ts';
import { type Answer, listed, said } from '../session.ts';
import type { Subcommand } from '../subcommand.ts';

const ALBUM = 'an album in the library, like "2024/Trip"';
const IDS = "the photos' ids";

export function addArranging(program: Subcommand): void {
  program
    .command('move')
    .description('move photos to an album in the library; their ids and bytes stay')
    .argument('<album>', ALBUM, notEmpty)
    .argument('<ids...>', IDS)
    .option('--from <album>', 'the album that they leave, if not the first of each', notEmpty)
    .onService('write', async (call, album: string, photos: string[], { from }: { from?: string }) =>
      report(await call('arrange.move', { album, photos, from }), 'Moved', 'to'),
    );

  const albums = program.command('album').description("list and arrange the library's albums");

  albums
    .command('list', { isDefault: true })
    .description('list them, each counted with its subalbums')
    .onService('read', async (call) => {
      const tree = await call('photos.albumTree');
      const rows = tree.map(({ path, count, size }) => [path, String(count), bytes(size)]);
      return listed(tree, ['ALBUM', 'PHOTOS', 'SIZE'], rows, 'The library has no albums yet.');
    });

  albums
    .command('create')
    .description('make an album, which lasts even while it is empty')
    .argument('<album>', ALBUM, notEmpty)
    .onService('write', async (call, typed: string) => {
      const album = await call('arrange.create', typed);
      return said({ album }, `Created ${album}.`);
    });

  albums
    .command('rename')
    .alias('move')
    .description('give an album another name or place, with its subalbums; links to it follow')
    .argument('<album>', ALBUM, notEmpty)
    .argument('<path>', 'its whole new path', notEmpty)
    .option('--merge', 'if there is an album with that path, make the two one')
    .onService('write', async (call, from: string, to: string, { merge }: { merge?: boolean }) => {
      const renamed = await call('arrange.rename', { from, to, merge });
      return said(renamed, `${renamed.from} is now ${renamed.to}.`);
    });

  albums
    .command('remove')
    .description('remove an album and its subalbums, if each photo in them has another album')
    .argument('<album>', ALBUM, notEmpty)
    .onService('write', async (call, typed: string) => {
      const album = await call('arrange.remove', typed);
      return said({ album }, `Removed ${album}. No photo was deleted.`);
    });

  albums
    .command('add')
    .description('put photos in one more album; they are still stored once')
    .argument('<album>', ALBUM, notEmpty)
    .argument('<ids...>', IDS)
    .onService('write', async (call, album: string, photos: string[]) =>
      report(await call('arrange.add', { album, photos }), 'Added', 'to'),
    );

  albums
    .command('take-out')
    .description('take photos out of an album and its subalbums, if another album holds them')
    .argument('<album>', ALBUM, notEmpty)
    .argument('<ids...>', IDS)
    .onService('write', async (call, album: string, photos: string[]) =>
      report(await call('arrange.takeOut', { album, photos }), 'Took', 'out of'),
    );
}

export function report(result: Arranged, verb: string, where: string): Answer {
  const { album, changed, unchanged, failed } = result;
  if (failed.length > 0) process.exitCode = FAILED;
  const already = unchanged > 0 ? ` ${count(unchanged, 'photo')} needed no change.` : '';
  return {
    json: result,
    text: () => [
      `${verb} ${count(changed, 'photo')} ${where} ${album}.${already}`,
      ...problemLines('Failed:', failed),
    ],
  };
}
