// A phone's profile is what a person has chosen for it, which no scan could find again.

import { z } from 'zod';
import { attempt } from '../../../shared/attempt.ts';
import { EVERYTHING, type PhoneInfo } from '../../../shared/phone.ts';
import { phoneName } from '../../../shared/profile.ts';
import { settingsSchema } from '../../../shared/settings.ts';
import type { Index } from '../../db/index.ts';
import { normalisePath } from '../paths.ts';

/** A profile may come from another computer, so its paths are held to the form that this one would store. */
const path = z.string().refine((text) => text === EVERYTHING || attempt(() => normalisePath(text)) === text);

export const linkFields = z.object({
  path,
  libraryAlbum: z.string().min(1),
  mode: z.enum(['backup', 'move', 'mirror']).default('backup'),
  previews: z.boolean().optional(),
  keepDays: settingsSchema.shape.keepDays,
  keepFavourites: z.boolean(),
  offloads: z.enum(['all', 'photos', 'videos']),
  subfolders: z.boolean().default(false),
  exclude: z.array(z.string()).default([]),
  modeFolders: z.array(z.string()).default([]),
  template: z.boolean().default(false),
  renames: z
    .array(z.object({ from: z.string(), to: z.string() }))
    .readonly()
    .optional(),
});

export const profileSchema = z.object({
  id: z.string().min(1),
  name: z.string(),
  kind: z.enum(['adb', 'folder']),
  givenName: phoneName.nullable().default(null),
  albumsUnder: z.string().nullable().default(null),
  links: z.array(linkFields).default([]),
  exclusions: z
    .array(
      z.object({
        path,
        kind: z.enum(['file', 'folder', 'tree']),
        size: z.number().nullable(),
        mtime: z.number().nullable(),
        createdAt: z.number(),
      }),
    )
    .default([]),
});

export type Profile = z.infer<typeof profileSchema>;

export function profileIn({ albums, choices, coverage }: Index, phone: PhoneInfo): Profile {
  const [links, exclusions] = [albums.of(phone.id), coverage.exclusions(phone.id)];
  // How a phone was last connected is no choice of its owner's.
  const kind = phone.kind === 'folder' ? 'folder' : 'adb';
  return profileSchema.parse({ ...phone, kind, ...choices.of(phone.id), links, exclusions });
}

/** Adds to a phone what it lacks of a profile. What has been chosen for it already stays. */
export function takeProfile(index: Index, phone: PhoneInfo, profile: Profile, now: number): void {
  const { albums, choices, coverage } = index;
  const phoneId = phone.id;
  const own = profileIn(index, phone);
  const chosen = new Set([...own.links, ...own.exclusions].map(({ path }) => path));
  albums.putPhone({ id: phoneId, name: phone.name, kind: phone.kind, lastSeenAt: now });
  choices.set(phoneId, {
    givenName: own.givenName ?? profile.givenName,
    albumsUnder: own.albumsUnder ?? profile.albumsUnder,
  });
  for (const link of profile.links) if (!chosen.has(link.path)) albums.put({ ...link, phoneId });
  for (const each of profile.exclusions) if (!chosen.has(each.path)) coverage.exclude({ ...each, phoneId });
}
