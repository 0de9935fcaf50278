import { HEAD_BYTES, sniffExtension } from '../../../media/sniff.ts';
import { extensionOf, mediaKindOf } from '../../../shared/media-kind.ts';
import type { PhoneFile } from '../../../shared/phone.ts';
import { isSidecarName } from '../../../shared/sidecars.ts';
import type { Sniff } from '../../db/schema.ts';
import type { PhoneContext } from '../context.ts';
import { folderOf, nameOf } from '../paths.ts';
import type { ScannedAlbum, ScannedFile } from '../plan/snapshot.ts';
import { isSame } from './same-file.ts';

/** Sound comes in the containers of videos, so its first bytes would not tell it from one. */
const SOUNDS = new Set('3ga aac amr flac m4a m4b m4r mka mp3 oga ogg opus wav weba wma'.split(' '));
const BATCH = 512;

/** Whether only its content can tell if it is a photo or a video. */
export function isOddlyNamed({ path }: PhoneFile): boolean {
  return mediaKindOf(path) === undefined && !isSidecarName(path) && !nameOf(path).startsWith('.');
}

function withSidecarsApart<T extends ScannedAlbum>(listed: T): T {
  const sidecars = listed.files.filter(({ file }) => isSidecarName(file.path));
  if (sidecars.length === 0) return listed;
  return { ...listed, sidecars, files: listed.files.filter(({ file }) => !isSidecarName(file.path)) };
}

/** Tells the photos and videos among oddly named files. Each is peeked at once, until it changes. */
export class Sniffer {
  readonly #context: PhoneContext;
  readonly #known: Map<string, Sniff>;

  constructor(context: PhoneContext) {
    this.#context = context;
    this.#known = context.index.sniffs.of(context.phone.info.id);
  }

  /** The sizes of the oddly named pictures that this phone has been seen to hold. */
  pictureSizes(): Set<number> {
    return new Set(this.#known.values().flatMap(({ isPicture, size }) => (isPicture ? [size] : [])));
  }

  /** By path, whether each is a picture. Files that cannot be read are left out. */
  async sniff(files: ScannedFile[]): Promise<Map<string, boolean>> {
    const { index, phone } = this.#context;
    const phoneId = phone.info.id;
    const verdicts = new Map<string, boolean>();
    const unseen = files.filter(({ file }) => {
      const known = this.#known.get(file.path);
      if (known?.trusted && isSame(known, file)) verdicts.set(file.path, known.isPicture);
      else if (SOUNDS.has(extensionOf(file.path))) verdicts.set(file.path, false);
      return !verdicts.has(file.path);
    });
    for (let start = 0; start < unseen.length; start += BATCH) {
      const batch = unseen.slice(start, start + BATCH);
      const heads = await phone.peek(
        batch.map(({ file }) => file.path),
        HEAD_BYTES,
      );
      const found: Sniff[] = [];
      for (const { file, trusted } of batch) {
        const head = heads.get(file.path);
        if (!head) continue;
        // A photo whose start is ruined has changed. It has not gone.
        const isPicture = (await sniffExtension(head)) !== undefined || !!index.assets.at(phoneId, file.path);
        found.push({ phoneId, ...file, trusted, isPicture });
        verdicts.set(file.path, isPicture);
      }
      index.transaction(() => found.forEach(index.sniffs.put));
      for (const sniff of found) this.#known.set(sniff.path, sniff);
    }
    return verdicts;
  }

  /** Moves what is no picture from each album's files to its sidecars, or to what it leaves. */
  async sortOut<T extends ScannedAlbum>(albums: T[]): Promise<T[]> {
    const odd = albums.map(({ files }) => files.filter(({ file }) => isOddlyNamed(file)));
    const verdicts = await this.sniff(odd.flat());
    this.#forgetGone(albums, verdicts);
    return albums.map(withSidecarsApart).map((listed, position) => {
      const others = new Set(odd[position]?.filter(({ file }) => !verdicts.get(file.path)));
      if (others.size === 0) return listed;
      const album = listed.album.path;
      const left = [...others].map(({ file: { path } }): ScannedAlbum['left'][number] =>
        verdicts.has(path)
          ? { album, path, kind: 'ignored', because: { code: 'not-media' } }
          : { album, path, kind: 'waiting', because: { code: 'unreadable' } },
      );
      return {
        ...listed,
        files: listed.files.filter((each) => !others.has(each)),
        left: listed.left.concat(left),
      };
    });
  }

  #forgetGone(albums: ScannedAlbum[], present: Map<string, boolean>): void {
    const { index, phone } = this.#context;
    const listed = new Set(albums.flatMap(({ album, unlisted }) => (unlisted === null ? album.path : [])));
    // A picture is remembered, since it may have moved to a folder that this plan does not list.
    const gone = [...this.#known.values()].filter(
      ({ path, isPicture }) => !isPicture && !present.has(path) && listed.has(folderOf(path)),
    );
    if (gone.length === 0) return;
    index.transaction(() => {
      for (const { path } of gone) index.sniffs.remove(phone.info.id, path);
    });
  }
}
