// Which library album a link gives to a folder, and to a photo in it.

import { renamedAlbum } from '../../shared/album-path.ts';
import { misuse } from '../../shared/errors.ts';
import { namingAfter } from '../../shared/link-renames.ts';
import { type Album, EVERYTHING, type Link, type Naming } from '../../shared/phone.ts';
import type { CaptureTime } from '../../shared/photo.ts';
import { nameOf, volumeOf } from './paths.ts';

/** Where a folder's photos go. */
export type Target = Pick<Album, 'libraryAlbum' | 'dated'>;

const FOLDER = '{folder}';
const PLACEHOLDER = /\{(phone|folder|year|month|day)\}/g;
const DATE = /\{(year|month|day)\}/g;

/** Each folder under its own path. */
export const BY_PATH: Naming = { libraryAlbum: FOLDER, template: true };

/** A name as a person typed it. `{phone}` is filled in now, so that renaming the phone splits no album. */
export function parseNaming(typed: string, phoneName: string): Naming {
  const name = typed.replace(/^\/+(?=[^/])|(?<=[^/])\/+$/g, '');
  if (!name.match(PLACEHOLDER)) return { libraryAlbum: name, template: false };
  const unknown = /\{[^{}]*\}/.exec(name.replace(PLACEHOLDER, ''));
  if (unknown) {
    throw misuse(`${unknown[0]} is not a placeholder.`, 'Use {phone}, {folder}, {year}, {month} or {day}.');
  }
  const libraryAlbum = name.replaceAll('{phone}', () => asText(phoneName).replaceAll('/', '_'));
  return { libraryAlbum, template: libraryAlbum.match(PLACEHOLDER) !== null };
}

export function isDated({ libraryAlbum, template }: Naming): boolean {
  return template && libraryAlbum.match(DATE) !== null;
}

/** The target of the link's own folder, or of one below it. */
export function targetOf(link: Link, folder: string, phoneName: string): Target {
  const dated = isDated(link);
  const text = (path: string): string => (dated ? asText(path) : path);
  const below = pathBelow(link.path, folder);
  let libraryAlbum = link.libraryAlbum;
  if (link.template && libraryAlbum.includes(FOLDER)) {
    const path = text(joined(ownName(link.path), below));
    libraryAlbum = joined(...libraryAlbum.replaceAll(FOLDER, () => path).split('/')) || text(phoneName);
  } else if (below && !(dated && nameOf(libraryAlbum).match(DATE))) {
    libraryAlbum = `${libraryAlbum}/${text(below)}`;
  }
  if (dated) return { libraryAlbum, dated: link.renames ?? true };
  return { libraryAlbum: renamedAlbum(libraryAlbum, link.renames ?? []) };
}

/** The naming with which a link at `folder` would keep the albums that `link` gives to it and its subfolders. */
export function inheritedNaming({ renames = [], ...link }: Link, folder: string, phoneName: string): Naming {
  return renames.reduce(namingAfter, namingBelow(link, folder, phoneName));
}

function namingBelow(link: Link, folder: string, phoneName: string): Naming {
  const { libraryAlbum } = targetOf(link, folder, phoneName);
  const dated = isDated(link);
  if (!link.template || !link.libraryAlbum.includes(FOLDER)) return { libraryAlbum, template: dated };
  const path = joined(ownName(link.path), pathBelow(link.path, folder));
  if (path && link.libraryAlbum.endsWith(FOLDER)) return { libraryAlbum, template: dated };
  const above = asText(path.slice(0, path.lastIndexOf('/') + 1));
  return { libraryAlbum: link.libraryAlbum.replaceAll(FOLDER, () => above + FOLDER), template: true };
}

/** The album for a photo taken then. */
export function albumFor({ libraryAlbum, dated }: Target, { takenAt }: Pick<CaptureTime, 'takenAt'>): string {
  if (!dated) return libraryAlbum;
  const [year, month, day] = takenAt.slice(0, 10).split('-');
  const parts: Record<string, string | undefined> = { year, month, day };
  const album = libraryAlbum.replace(DATE, (_, part: string) => parts[part] ?? '');
  return dated === true ? album : renamedAlbum(album, dated);
}

/** Whether a library album is one that some of these targets stand for. */
export function albumTest(targets: readonly Target[]): (album: string) => boolean {
  const namesOf = (some: Target[]): Set<string> => new Set(some.map(({ libraryAlbum }) => libraryAlbum));
  const names = namesOf(targets.filter(({ dated }) => !dated));
  const patterns = [...namesOf(targets.filter(({ dated }) => dated))].map((name) =>
    name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replace(/\\\{(year|month|day)\\\}/g, '\\d{2,4}'),
  );
  const anyDated = patterns.length > 0 ? new RegExp(`^(?:${patterns.join('|')})$`) : undefined;
  const renames = new Set(targets.flatMap(({ dated }) => (typeof dated === 'object' ? [dated] : [])));
  const undoings = [[], ...renames].map((list) =>
    list.map(({ from, to }) => ({ from: to, to: from })).reverse(),
  );
  return (album) => names.has(album) || undoings.some((undo) => anyDated?.test(renamedAlbum(album, undo)));
}

/** So that a folder named `{year}` is not taken for a placeholder. */
function asText(name: string): string {
  return name.replace(PLACEHOLDER, '($1)');
}

function joined(...parts: string[]): string {
  return parts.filter((part) => part !== '').join('/');
}

/** A folder's path from the top of the phone. A card's begins with the card's name. */
function wholePath(folder: string): string {
  if (folder === '.' || folder === EVERYTHING) return '';
  return volumeOf(folder) ? folder.replace('/storage/', 'Card ') : folder;
}

function ownName(folder: string): string {
  return nameOf(wholePath(folder));
}

function pathBelow(top: string, folder: string): string {
  const { length } = wholePath(top);
  return wholePath(folder).slice(length > 0 ? length + 1 : 0);
}
