import { Option } from 'commander';
import type { Album, KeepRules, Mode } from '../../shared/phone.ts';
import { days, notEmpty, phonePath } from '../arguments.ts';
import { bytes, count, section } from '../format.ts';
import { listed, said } from '../session.ts';
import type { Subcommand } from '../subcommand.ts';
import { tell } from '../terminal.ts';

interface LinkOptions {
  mode?: Mode;
  keepDays?: number;
  as?: string;
  only?: KeepRules['offloads'];
  keepFavourites?: boolean;
}

export function addAlbums(program: Subcommand): void {
  program
    .command('albums')
    .description("list the phone's albums")
    .onService('read', async (call) => {
      const albums = await call('albums.all');
      const rows = albums.map(({ path, count, size, link }) => [
        path,
        String(count),
        bytes(size),
        link ? describe(link) : 'not linked',
      ]);
      return listed(
        albums.map((album) => ({ ...album, mode: album.link?.mode ?? null })),
        ['ALBUM', 'FILES', 'SIZE', 'LINK'],
        rows,
        'The phone has no photos or videos.',
      );
    });

  program
    .command('link')
    .description('choose an album and its mode; on a linked album, changes only the options given')
    .argument('<album>', 'a folder on the phone, like DCIM/Camera', phonePath)
    .addOption(new Option('--mode <mode>', 'backup at first').choices(['backup', 'move', 'mirror']))
    .option('--as <name>', 'the album in the library', notEmpty)
    .option('--keep-days <days>', 'keep the originals of this many days on the phone', days)
    .addOption(new Option('--only <kind>', 'what to swap for previews').choices(['photos', 'videos', 'all']))
    .option('--keep-favourites', "keep favourites' originals on the phone, as at first")
    .option('--no-keep-favourites', 'swap favourites for previews too')
    .onService('write', async (call, path: string, { as, only, ...same }: LinkOptions) => {
      const options = { ...same, libraryAlbum: as, offloads: only };
      const { album, unlinkedSubfolders } = await call('albums.linkPath', { path, options });
      const warning = `Warning: ${album.path} does not include its subfolders. Link each that you want:`;
      tell(section(warning, unlinkedSubfolders));
      return said(
        album,
        `Linked ${album.path}: ${describe(album)}.`,
        'See what would happen with "albumen plan".',
      );
    });

  program
    .command('unlink')
    .description('stop syncing an album; nothing is removed from the phone or the library')
    .argument('<album>', 'a linked folder on the phone', phonePath)
    .onService('write', async (call, path: string) => {
      const { id: phoneId } = await call('phones.chosen');
      await call('albums.unlink', { phoneId, album: path });
      return said({ phoneId, path }, `Unlinked ${path}.`);
    });
}

function describe(album: Album): string {
  const parts = [`${album.mode} to "${album.libraryAlbum}"`];
  if (album.mode === 'move') {
    if (album.keepDays > 0) parts.push(`keeping the last ${count(album.keepDays, 'day')}`);
    if (album.keepFavourites) parts.push('keeping favourites');
    if (album.offloads !== 'all') parts.push(`freeing ${album.offloads} only`);
  }
  return parts.join(', ');
}
