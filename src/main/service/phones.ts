import { existsSync } from 'node:fs';
import { AlbumenError, hasCode } from '../../shared/errors.ts';
import type { PhoneList, PhoneView } from '../../shared/ipc/phones.ts';
import { mediaKindOf } from '../../shared/media-kind.ts';
import type { AlbumSummary, Connections, PhoneFile, PhoneInfo } from '../../shared/phone.ts';
import { type Bridge, createBridge } from '../phone/adb/bridge.ts';
import type { Wireless } from '../phone/adb/wireless.ts';
import { openFolderPhone } from '../phone/folder/folder-phone.ts';
import { dirOf, folderInfo } from '../phone/folder/identity.ts';
import { cardChanged } from '../phone/folder/root.ts';
import { folderOf } from '../sync/paths.ts';
import type { Phone } from '../sync/phone.ts';
import { SharedWork } from './promise-cache.ts';
import type { App } from './service.ts';

/** Phones that are plugged in, have linked albums, or are folders; each opened once and shared. */
export class Phones {
  readonly #app: App;
  readonly #opened = new SharedWork<Phone>();
  readonly #albums = new SharedWork<AlbumSummary[]>();
  readonly #covers = new SharedWork<Map<string, PhoneFile>>();
  /** Where phones have answered under something other than their serial. */
  readonly #networkAddresses = new Set<string>();
  /** By folder: which card was there when it was last opened. */
  readonly #cards = new Map<string, PhoneInfo>();
  readonly #identifying = new Map<string, Promise<unknown>>();
  #bridge: Bridge | undefined;
  #connections: Connections = { state: 'connecting', connections: [] };

  constructor(app: App) {
    this.#app = app;
  }

  list(): PhoneList {
    const { albums } = this.#app.home;
    const known = albums.phones();
    const phones = new Map<string, PhoneView>();
    const add = (info: PhoneInfo, state: PhoneView['state']): void => {
      if (phones.get(info.id)?.state === 'ready') return;
      const seen = known.find((phone) => phone.id === info.id);
      // Until a phone answers, its connection may have no better name than its serial.
      const name = state === 'ready' ? info.name : (seen?.name ?? info.name);
      const lastSeenAt = seen?.lastSeenAt ?? null;
      phones.set(info.id, { ...info, name, state, lastSeenAt, albums: albums.linked(info.id) });
    };

    this.#watch();
    for (const phone of known) {
      if (phone.kind === 'adb' && albums.linked(phone.id).length > 0) add(phone, 'unplugged');
    }
    for (const { phoneId, address, name, state } of this.#connections.connections) {
      // adb goes on listing a phone that has left the Wi-Fi, which would make two of it.
      if (state === 'offline' && this.#networkAddresses.has(address)) continue;
      add({ id: phoneId ?? address, name, kind: 'adb' }, state);
    }
    for (const dir of this.#folders()) {
      for (const card of known) {
        if (dirOf(card.id) === dir && albums.linked(card.id).length > 0) add(card, 'unplugged');
      }
      const isThere = existsSync(dir);
      add(this.#cardAt(dir), isThere ? 'ready' : 'unplugged');
      if (isThere) this.#identify(dir);
    }
    return { state: this.#connections.state, phones: [...phones.values()] };
  }

  get wireless(): Wireless {
    return this.#watch().wireless;
  }

  nameOf(phoneId: string): string {
    return this.list().phones.find((phone) => phone.id === phoneId)?.name ?? 'Your phone';
  }

  /** Rejects with `phone-unavailable` unless the phone is ready. Callers never close it. */
  open(phoneId: string): Promise<Phone> {
    return this.#opened.get(phoneId, async () => {
      const dir = this.#folders().find((folder) => folder === dirOf(phoneId));
      if (dir) {
        const phone = await this.#openFolder(dir);
        if (phone.info.id !== phoneId) throw cardChanged(dir);
        return phone;
      }
      const address = readyAddresses(this.#connections).get(phoneId);
      if (address) return this.#watch().open(address);
      throw new AlbumenError('phone-unavailable', 'The phone is not connected.', 'Plug it in and unlock it.');
    });
  }

  /** A phone that failed may have been unplugged and plugged in unseen, so its next use opens it again. */
  async use<Result>(phoneId: string, work: (phone: Phone) => Result | Promise<Result>): Promise<Result> {
    const opening = this.open(phoneId);
    const phone = await opening;
    try {
      return await work(phone);
    } catch (error) {
      // Work that fails late must not close the handle opened since the phone came back.
      const failed = hasCode(error, 'phone-unavailable') && this.#opened.holds(phoneId, opening);
      if (failed) await this.#close(phoneId);
      throw error;
    }
  }

  /** Linked albums first. The phone's media is listed once, until `forgetAlbums`. */
  async albums(phoneId: string): Promise<AlbumSummary[]> {
    const { albums } = this.#app.home;
    const found = await this.#albums.get(phoneId, () => this.use(phoneId, (phone) => albums.list(phone)));
    const links = new Map(albums.linked(phoneId).map((link) => [link.path, link]));
    return found
      .map((album) => ({ ...album, link: links.get(album.path) ?? null }))
      .filter((album) => album.link || album.count > 0)
      .sort((a, b) => Number(!a.link) - Number(!b.link) || b.count - a.count);
  }

  forgetAlbums(phoneId: string): void {
    void this.#albums.forget(phoneId);
    void this.#covers.forget(phoneId);
  }

  async cover(phoneId: string, album: string): Promise<PhoneFile | undefined> {
    const listMedia = (): Promise<PhoneFile[]> => this.use(phoneId, (phone) => phone.listMedia());
    return (await this.#covers.get(phoneId, () => listMedia().then(coversOf))).get(album);
  }

  async addFolder(dir: string): Promise<string> {
    const phone = await this.#openFolder(dir);
    await phone.close();
    const folders = new Set([...this.#app.home.settings().folders, dirOf(phone.info.id) ?? dir]);
    this.#app.home.saveSettings({ folders: [...folders] });
    return phone.info.id;
  }

  /** A folder, or a phone until it is next plugged in. Its albums are unlinked. No file is touched. */
  async remove(phoneId: string): Promise<void> {
    const { home, runs } = this.#app;
    runs.assertIdle(phoneId);
    for (const album of home.albums.linked(phoneId)) home.albums.unlink(phoneId, album.path);
    home.saveSettings({ folders: home.settings().folders.filter((dir) => dir !== dirOf(phoneId)) });
    await this.#release(phoneId);
  }

  async close(): Promise<void> {
    await Promise.all(this.#identifying.values());
    await this.#close();
    await this.#bridge?.close();
  }

  /** Those added in the window, and those linked from the command line. */
  #folders(): string[] {
    const { home } = this.#app;
    const linked = home.albums
      .phones()
      .filter((phone) => phone.kind === 'folder' && home.albums.linked(phone.id).length > 0);
    return [...new Set([...home.settings().folders, ...linked.flatMap(({ id }) => dirOf(id) ?? [])])];
  }

  #cardAt(dir: string): PhoneInfo {
    return this.#cards.get(dir) ?? folderInfo(dir);
  }

  /** Tells the window if it turns out to hold another card. */
  #openFolder(dir: string): Promise<Phone> {
    return openFolderPhone(dir, async (root) => {
      const info = await this.#app.home.identifyFolder(root);
      const before = this.#cardAt(root.dir);
      this.#cards.set(root.dir, info);
      if (before.id !== info.id) {
        void this.#release(before.id);
        this.#app.changed();
      }
      return info;
    });
  }

  /** In the background, since the list is wanted at once. A folder that fails says why when it is used. */
  #identify(dir: string): void {
    if (this.#identifying.has(dir) || !this.#app.isOpen) return;
    const closed = this.#openFolder(dir).then((phone) => phone.close());
    this.#identifying.set(
      dir,
      Promise.allSettled([closed]).then(() => this.#identifying.delete(dir)),
    );
  }

  #watch(): Bridge {
    if (!this.#bridge) {
      this.#bridge = createBridge();
      this.#bridge.watch((connections) => this.#update(connections));
    }
    return this.#bridge;
  }

  #update(connections: Connections): void {
    const before = readyAddresses(this.#connections);
    const now = readyAddresses(connections);
    this.#connections = connections;
    for (const [phoneId, address] of now) if (address !== phoneId) this.#networkAddresses.add(address);
    for (const [phoneId, address] of before) {
      if (!now.has(phoneId)) void this.#release(phoneId);
      else if (now.get(phoneId) !== address) void this.#reroute(phoneId);
    }
    const states = connections.connections.map(({ name, state }) => `${name} (${state})`);
    this.#app.log.write('info', 'Phones:', states.join(', ') || connections.state);
    this.#app.changed();
    for (const phoneId of now.keys()) if (!before.has(phoneId)) this.#app.events.emit('phoneReady', phoneId);
  }

  /** A run keeps the connection it began on, when a cable joins Wi-Fi. */
  async #reroute(phoneId: string): Promise<void> {
    await this.#app.runs.idle(phoneId);
    await this.#release(phoneId);
    this.#app.changed();
  }

  async #release(phoneId: string): Promise<void> {
    this.forgetAlbums(phoneId);
    this.#app.plans.forget(phoneId);
    await this.#close(phoneId);
  }

  async #close(phoneId?: string): Promise<void> {
    await Promise.allSettled((await this.#opened.forget(phoneId)).map((phone) => phone.close()));
  }
}

function readyAddresses({ connections }: Connections): Map<string, string> {
  return new Map(
    connections.flatMap(({ state, phoneId, address }) =>
      state === 'ready' && phoneId ? [[phoneId, address]] : [],
    ),
  );
}

/** Each folder's newest photo, or failing that its newest video. */
function coversOf(files: PhoneFile[]): Map<string, PhoneFile> {
  const rank = (file: PhoneFile): number => Number(file.size > 0 && mediaKindOf(file.path) === 'photo');
  const covers = new Map<string, PhoneFile>();
  for (const file of files) {
    const folder = folderOf(file.path);
    const cover = covers.get(folder);
    if (!cover || (rank(file) - rank(cover) || file.mtime - cover.mtime) > 0) covers.set(folder, file);
  }
  return covers;
}
