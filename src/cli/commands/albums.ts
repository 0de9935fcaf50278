import { Option } from 'commander';
import { misuse } from '../../shared/errors.ts';
import { isMtp, MODE_TASKS, TURN_ON_DEBUGGING, waitsForDebugging } from '../../shared/mtp.ts';
import { formatNames } from '../../shared/names.ts';
import { type Album, EVERYTHING, type KeepRules, type Link, type Mode } from '../../shared/phone.ts';
import { restoredAgain } from '../../shared/plan-words.ts';
import { days, notEmpty, phonePath } from '../arguments.ts';
import { bytes, count, section } from '../format.ts';
import { listed, said } from '../session.ts';
import type { Subcommand } from '../subcommand.ts';
import { tell } from '../terminal.ts';
import { report } from './arrange.ts';

const SHOWN_FOLDERS = 12;
const SECOND_PHONE =
  'This phone shares albums with the others. To keep its photos apart, unlink this and link it with --own-albums. If it replaces one, unlink this and use "albumen phones replace".';

interface LinkOptions {
  everything?: boolean;
  subfolders?: boolean;
  exclude?: string[] | false;
  ownAlbums?: boolean;
  sharedAlbums?: boolean;
  mode?: Mode;
  previews?: boolean;
  keepDays?: number;
  as?: string;
  moveSent?: boolean;
  only?: KeepRules['offloads'];
  keepFavourites?: boolean;
}

export function addAlbums(program: Subcommand): void {
  program
    .command('albums')
    .description('list the albums of the phone or folder')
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
        'There are no photos or videos.',
      );
    });

  program
    .command('link')
    .description('choose an album and its mode; on a linked album, changes only the options given')
    .argument('[album]', 'a path in the phone or folder, like DCIM/Camera', phonePath)
    .option('--everything', 'all of the phone and its cards, or all of the folder, now and later')
    .option('--subfolders', 'its subfolders too, now and later')
    .option('--no-subfolders', 'only the folder itself, as at first')
    .option('--exclude <glob>', 'leave out the files and folders that match; may be repeated', globs)
    .option('--no-exclude', 'drop the globs given before')
    .addOption(new Option('--mode <mode>', 'backup at first').choices(['backup', 'move', 'mirror']))
    .option('--previews', 'have a mirror bring previews, not originals')
    .option('--no-previews', 'have it bring originals, as at first')
    .option(
      '--as <name>',
      'the album in the library; takes {phone}, {folder}, {year}, {month}, {day}',
      notEmpty,
    )
    .addOption(
      new Option('--own-albums', "put this phone's new links under its name, now and later").conflicts(
        'sharedAlbums',
      ),
    )
    .option('--shared-albums', 'share albums with other phones, as at first')
    .option('--move-sent', 'move what it has already sent into the album that it has now')
    .option('--keep-days <days>', 'do not free the originals of this many days', days)
    .addOption(new Option('--only <kind>', 'what to swap for previews').choices(['photos', 'videos', 'all']))
    .option('--keep-favourites', "do not free favourites' originals, as at first")
    .option('--no-keep-favourites', 'swap favourites for previews too')
    .onService('write', async (call, album: string | undefined, flags: LinkOptions) => {
      const { everything, as, only, exclude, ownAlbums, sharedAlbums, moveSent, ...same } = flags;
      const path = pathOf(album, everything);
      if (ownAlbums || sharedAlbums) await call('profile.chooseAlbums', ownAlbums === true);
      const isSecond = as === undefined && (await call('profile.isSecond'));
      const options = {
        ...same,
        libraryAlbum: as,
        offloads: only,
        exclude: exclude === false ? [] : exclude,
      };
      const { link, albums, unlinkedSubfolders, restored } = await call('albums.linkPath', { path, options });
      const warning = `Warning: ${link.path} does not include its subfolders. Link each that you want, or add --subfolders:`;
      tell(section(warning, unlinkedSubfolders));
      if (link.mode !== 'backup' && isMtp(await call('phones.chosen')))
        tell([waitsForDebugging(MODE_TASKS[link.mode]), TURN_ON_DEBUGGING]);
      if (isSecond) tell([SECOND_PHONE]);
      if (restored > 0) tell([`Warning: ${restoredAgain(restored)}`]);
      const { formerly, ...shown } = link;
      const moved = moveSent
        ? await call('arrange.moveSent', { phoneId: link.phoneId, album: link.path })
        : undefined;
      if (formerly && !moved) {
        const target = link.path === EVERYTHING ? '--everything' : JSON.stringify(link.path);
        const albums = formatNames([...new Set(formerly.map(({ libraryAlbum }) => `"${libraryAlbum}"`))]);
        tell([`What it has already sent stays in ${albums}. To move it: albumen link ${target} --move-sent`]);
      }
      return said(
        { ...shown, ...(moved && { moved }) },
        `Linked ${titleOf(link.path)}: ${describe(link)}.`,
        ...(link.exclude.length > 0 ? [`It leaves out ${link.exclude.join(', ')}.`] : []),
        ...(link.subfolders ? coveredLines(link, albums) : []),
        ...(moved ? report(moved, 'Moved', 'to').text() : []),
        'See what would happen with "albumen plan".',
      );
    });

  program
    .command('unlink')
    .description('stop syncing an album; no file is removed anywhere')
    .argument('[album]', 'a linked album of the phone or folder', phonePath)
    .option('--everything', 'end the link that "link --everything" made')
    .onService('write', async (call, album: string | undefined, { everything }: LinkOptions) => {
      const path = pathOf(album, everything);
      const { id: phoneId } = await call('phones.chosen');
      await call('albums.unlink', { phoneId, album: path });
      const { coveredBy } = await call('albums.linkAt', { phoneId, album: path });
      const still = coveredBy === null ? '' : ` The link of ${titleOf(coveredBy)} still covers it.`;
      return said({ phoneId, path }, `Unlinked ${titleOf(path)}.${still}`);
    });
}

function pathOf(album: string | undefined, everything: boolean | undefined): string {
  if ((album === undefined) !== !everything) return album ?? EVERYTHING;
  throw misuse('Name one folder, or give --everything.', 'A folder is given like DCIM/Camera.');
}

function globs(text: string, earlier: string[] | false = []): string[] {
  return [...(earlier || []), notEmpty(text)];
}

function titleOf(path: string): string {
  return path === EVERYTHING ? 'the whole phone' : path;
}

function coveredLines(link: Link, albums: Album[]): string[] {
  const rows = albums
    .slice(0, SHOWN_FOLDERS)
    .map((album) => `${album.path}: ${album.mode} to "${album.libraryAlbum}"`);
  if (albums.length > rows.length)
    rows.push(`and ${albums.length - rows.length} more, which "albumen albums" lists`);
  return [
    ...section(`It covers ${count(albums.length, 'folder')} now:`, rows),
    link.mode === 'backup'
      ? 'A folder made later is backed up too.'
      : `A folder made later is only backed up, until you choose --mode ${link.mode} again.`,
  ];
}

function describe(album: Album): string {
  const parts = [`${album.mode} to "${album.libraryAlbum}"`];
  if (album.previews) parts.push('as previews');
  if (album.mode === 'move') {
    if (album.keepDays > 0) parts.push(`keeping the last ${count(album.keepDays, 'day')}`);
    if (album.keepFavourites) parts.push('keeping favourites');
    if (album.offloads !== 'all') parts.push(`freeing ${album.offloads} only`);
  }
  return parts.join(', ');
}
