// Each computer keeps a note of its own in the library for each phone, so that none overwrites another's links.

import { parseJson } from '../../../common/json.ts';
import { AlbumenError } from '../../../shared/errors.ts';
import type { PhoneInfo } from '../../../shared/phone.ts';
import type { LinksOffer } from '../../../shared/profile.ts';
import { MAX_NOTE_LENGTH, type Note } from '../../../store/core/notes.ts';
import type { Context } from '../context.ts';
import { type Profile, profileIn, profileSchema, takeProfile } from './profile.ts';

export interface SavedProfile extends Note {
  profile: Profile;
}

/** Newest first. A note that cannot be understood, or was emptied when its phone was forgotten, is passed over. */
export async function savedProfiles({ library }: Pick<Context, 'library'>): Promise<SavedProfile[]> {
  const notes = (await library.notes?.all()) ?? [];
  return notes
    .flatMap((note) => {
      const profile = parseJson(note.text, profileSchema);
      return profile ? { ...note, profile } : [];
    })
    .sort((a, b) => b.savedAt - a.savedAt);
}

/** Writes the profiles that differ from this computer's notes. */
export async function saveProfiles({ index, library, sources }: Context): Promise<void> {
  const phones = index.albums.phones();
  if (!library.notes || phones.length === 0) return;
  const held = new Map((await library.notes.all()).map((note) => [note.key, note]));
  for (const phone of phones) {
    const profile = profileIn(index, phone);
    const { noteKey } = index.choices.of(phone.id);
    const before = held.get(noteKey ?? '');
    const text = textOf(profile);
    if (before ? before.text === text : profile.links.length + profile.exclusions.length === 0) continue;
    const key = noteKey ?? sources.newId();
    if (!noteKey) index.choices.set(phone.id, { noteKey: key });
    await library.notes.put({ key, text, savedAt: Math.max(sources.now(), (before?.savedAt ?? 0) + 1) });
  }
}

/** Single files that were left out go first where it is too long: a person is only asked about them again. */
function textOf(profile: Profile): string {
  const whole = JSON.stringify(profile);
  if (whole.length <= MAX_NOTE_LENGTH) return whole;
  return JSON.stringify({ ...profile, exclusions: profile.exclusions.filter(({ kind }) => kind !== 'file') });
}

export async function emptyNotesOn(context: Context, phoneId: string): Promise<void> {
  for (const { key, savedAt, profile } of await savedProfiles(context)) {
    if (profile.id === phoneId) await context.library.notes?.put({ key, text: '', savedAt: savedAt + 1 });
  }
}

async function latestFromElsewhere(context: Context, phoneId: string): Promise<SavedProfile | undefined> {
  const { noteKey } = context.index.choices.of(phoneId);
  return (await savedProfiles(context)).find(({ key, profile }) => profile.id === phoneId && key !== noteKey);
}

function offerOf({ index }: Context, phone: PhoneInfo, saved: SavedProfile): LinksOffer | null {
  const own = profileIn(index, phone);
  const chosen = new Set([...own.links, ...own.exclusions].map(({ path }) => path));
  const isNew = ({ path }: { path: string }): boolean => !chosen.has(path);
  const links = saved.profile.links.filter(isNew).map((link) => ({ ...link, phoneId: phone.id }));
  const exclusions = saved.profile.exclusions.filter(isNew).length;
  if (links.length + exclusions === 0) return null;
  return { key: `${saved.key} ${saved.savedAt}`, savedAt: saved.savedAt, links, exclusions };
}

export async function linksOffer(context: Context, phone: PhoneInfo): Promise<LinksOffer | null> {
  const saved = await latestFromElsewhere(context, phone.id);
  return saved ? offerOf(context, phone, saved) : null;
}

/** Takes the offer that has this key. */
export async function takeOffer(context: Context, phone: PhoneInfo, key: string): Promise<void> {
  const { index, sources } = context;
  const saved = await latestFromElsewhere(context, phone.id);
  if (!saved || offerOf(context, phone, saved)?.key !== key) {
    throw new AlbumenError('stale', 'The links in the library have changed.', 'Have another look at them.');
  }
  index.durably(() => {
    takeProfile(index, phone, saved.profile, sources.now());
    index.choices.set(phone.id, { offerAnswered: true });
  });
}
