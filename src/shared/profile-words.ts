import { formatNames } from './names.ts';
import { EVERYTHING, type Link } from './phone.ts';
import type { Handover, LinksOffer } from './profile.ts';
import { counted } from './reasons.ts';

const NAMED = 5;

export function offerLines({ links, exclusions }: LinksOffer): string[] {
  const lines = links.map((link) => {
    const what = link.path === EVERYTHING ? 'The whole phone' : link.path;
    const keeps = link.mode === 'move' && link.keepDays > 0;
    return `${what}: ${link.mode === 'mirror' ? 'mirror with' : 'back up to'} “${link.libraryAlbum}”${link.mode === 'move' ? ' and free space' : ''}${keeps ? `, keeping the last ${counted(link.keepDays, 'day')}` : ''}`;
  });
  return exclusions > 0 ? [...lines, `Left out: ${counted(exclusions, 'path')}`] : lines;
}

/** What this computer cannot know, having none of the other's history. */
export function offerCaveats({ links }: LinksOffer): string[] {
  const has = (mode: Link['mode']): boolean => links.some((link) => link.mode === mode);
  return [
    has('move') &&
      'Where space is freed, originals that were once brought back will be swapped for previews again.',
    has('mirror') && 'A mirror will copy back photos that were deleted from it.',
  ].filter((line) => line !== false);
}

/** What replacing a phone means, said before it is done. */
export function handoverNotice(handover: Omit<Handover, 'key'>): string[] {
  const { old, links, droppedLinks, pinned, missing, lastCopies, unlisted } = handover;
  const some = (names: string[]): string => formatNames(names.slice(0, NAMED), names.length);
  return [
    `This phone takes over ${counted(links, 'link')} and the history of ${old.name}, which is then forgotten. No file is changed or deleted.`,
    droppedLinks.length > 0 && `Not taken over, since the card is not in this phone: ${some(droppedLinks)}.`,
    pinned > 0 && `${counted(pinned, 'preview')} came across. The trash goes on sparing such originals.`,
    missing > 0 &&
      `${counted(missing, 'preview')} did not come across. The library keeps such originals, but its trash will no longer spare them. If files are still being copied to this phone, wait.`,
    missing > 0 && unlisted.length > 0 && `Albumen could not look into ${some(unlisted)}.`,
    lastCopies.length > 0 &&
      `In the trash now, and lost when it is next emptied or expires: ${some(lastCopies)}.`,
    `What is only on ${old.name} is not backed up by this, and is no longer reported.`,
  ].filter((line) => line !== false);
}
