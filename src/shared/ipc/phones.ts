import { z } from 'zod';
import type { Exclusion } from '../coverage.ts';
import type { AlbumSummary, Connection, Link, Mode, PhoneInfo, PhoneRecord, PhoneState } from '../phone.ts';
import type { PhoneReport } from '../phone-test.ts';
import type { Handover, LinksOffer } from '../profile.ts';
import { settingsSchema } from '../settings.ts';
import { call, id, nothing, type Page, paging } from './call.ts';

/** A phone that has not answered yet goes by its address. */
export interface PhoneView extends PhoneInfo, Pick<Connection, 'heldBy' | 'debugging'> {
  state: PhoneState | 'unplugged';
  lastSeenAt: number | null;
  /** Its links. One of them may cover many folders. */
  albums: Link[];
  /** The album that its new links go under, if it has albums of its own. */
  albumsUnder: string | null;
  /** It is a second phone, and nobody has said whether it shares albums. */
  asksAlbums: boolean;
  /** The bytes that each sync offers to keep free. */
  keepFree: number | null;
}

/** How one folder, or `EVERYTHING`, is linked. */
export interface LinkView {
  /** Its own link, or the one that it would start with. */
  link: Link;
  /** The path of the link that covers it, which is its own if it has one. */
  coveredBy: string | null;
}

/** `label` has as much of the path as tells the folder from its namesakes. */
export type AlbumRow = AlbumSummary & { label: string; leftOut: boolean };

export interface PhoneList {
  state: PhoneState;
  /** The state with nothing plugged in, whose advice says how to connect a phone on this system. */
  idleState: PhoneState;
  phones: PhoneView[];
}

export const onPhone = z.object({ phoneId: id });
export const onAlbum = onPhone.extend({ album: id });
const onPaths = onPhone.extend({ paths: z.array(id) });

const typedName = z.string().max(1000);
const atAddress = z.object({ address: z.string().max(300) });

export const linkOptions = z.object({
  mode: z.enum(['backup', 'move', 'mirror']),
  previews: z.boolean().optional(),
  libraryAlbum: id.optional(),
  keepDays: settingsSchema.shape.keepDays,
  keepFavourites: z.boolean(),
  offloads: z.enum(['all', 'photos', 'videos']),
  subfolders: z.boolean(),
  exclude: z.array(z.string()),
});

export type LinkOptions = z.infer<typeof linkOptions>;

export const phoneCalls = {
  'phones.list': call(nothing).returns<PhoneList>(),
  /** Asks for a folder, and returns its phone id unless the person cancels. */
  'phones.addFolder': call(nothing).returns<string | null>(),
  'phones.remove': call(onPhone).returns<void>(),
  /** What forgetting it would end. */
  'phones.record': call(onPhone).returns<PhoneRecord>(),
  /** Removes it, and ends its pins. */
  'phones.forget': call(onPhone).returns<void>(),
  'phones.rename': call(onPhone.extend({ name: typedName })).returns<void>(),
  'phones.keepFree': call(onPhone.extend({ bytes: z.int().positive().nullable() })).returns<void>(),
  /** With `name`, renames it first. */
  'phones.chooseAlbums': call(
    onPhone.extend({ own: z.boolean(), name: typedName.optional() }),
  ).returns<void>(),
  'phones.offer': call(onPhone).returns<LinksOffer | null>(),
  /** With no key, declines it. */
  'phones.answerOffer': call(onPhone.extend({ key: id.nullable() })).returns<void>(),
  /** The phones that it could replace. */
  'phones.others': call(onPhone).returns<PhoneRecord[]>(),
  'phones.handover': call(onPhone.extend({ oldId: id })).returns<Handover>(),
  'phones.replace': call(onPhone.extend({ oldId: id, key: id })).returns<void>(),
  'phones.test': call(onPhone).returns<PhoneReport>(),
  /** Reads the phone again: its albums and its plan. */
  'phones.refresh': call(onPhone).returns<void>(),
  /** The same for every phone that is not syncing. */
  'phones.refreshAll': call(nothing).returns<void>(),
  /** Wireless debugging, with what the phone's screen shows. */
  'phones.pair': call(atAddress.extend({ code: z.string().max(32) })).returns<void>(),
  'phones.connect': call(atAddress).returns<void>(),
  /** Linked albums first. */
  'albums.list': call(onPhone.extend(paging)).returns<Page<AlbumRow>>(),
  'albums.cover': call(onAlbum).returns<{ picture: string; name: string } | null>(),
  /** Null for a folder that no link covers. */
  'albums.modeOf': call(onAlbum).returns<Mode | null>(),
  'albums.linkAt': call(onAlbum).returns<LinkView>(),
  /** How many restored originals `move` mode would free again. */
  'albums.restored': call(onAlbum.extend({ subfolders: z.boolean() })).returns<number>(),
  'albums.link': call(onAlbum.extend({ options: linkOptions.partial() })).returns<void>(),
  'albums.unlink': call(onAlbum).returns<void>(),
  'exclusions.list': call(onPhone.extend(paging)).returns<Page<Exclusion>>(),
  'exclusions.add': call(onPaths).returns<void>(),
  'exclusions.remove': call(onPaths).returns<void>(),
  'albums.mirrorable': call(onPhone).returns<{ name: string; folder: string }[]>(),
  /** The library's albums, by name. */
  'albums.inLibrary': call(nothing).returns<string[]>(),
};
