import { existsSync } from 'node:fs';
import { PromiseCache } from '../../common/promise-cache.ts';
import { isFolder } from '../../shared/about.ts';
import { AlbumenError, hasCode } from '../../shared/errors.ts';
import type { PhoneList, PhoneView } from '../../shared/ipc/phones.ts';
import type { Connection, Connections, PhoneInfo } from '../../shared/phone.ts';
import type { Wireless } from '../phone/adb/wireless.ts';
import type { Bridges } from '../phone/bridges.ts';
import { idleState } from '../phone/failures.ts';
import { dirOf, folderInfo } from '../phone/folder/identity.ts';
import { cardChanged } from '../phone/folder/root.ts';
import type { Phone } from '../sync/phone.ts';
import { Part } from './part.ts';

/** Phones that are plugged in, have linked albums, or are folders; each opened once and shared. */
export class Phones extends Part {
  readonly #opened = new PromiseCache<Phone>();
  /** Where phones have answered under something other than their serial. */
  readonly #networkAddresses = new Set<string>();
  /** By folder: which card was there when it was last opened. */
  readonly #cards = new Map<string, PhoneInfo>();
  readonly #identifying = new Map<string, Promise<unknown>>();
  #bridges: Promise<Bridges> | undefined;
  #connections: Connections = { state: 'connecting', connections: [] };

  list(): PhoneList {
    const { albums, choices } = this.parts.session.home;
    const known = albums.phones();
    const phones = new Map<string, PhoneView>();
    const add = (info: PhoneInfo, state: PhoneView['state'], connection?: Connection): void => {
      if (phones.get(info.id)?.state === 'ready') return;
      const seen = known.find((phone) => phone.id === info.id);
      // Until a phone answers, its connection may have no better name than its serial.
      const name = state === 'ready' ? choices.info(info).name : (seen?.name ?? info.name);
      // A card or a folder is seldom another person's, and is not held up by the question.
      const asksAlbums = info.kind !== 'folder' && choices.isSecond(info);
      const lastSeenAt = seen?.lastSeenAt ?? null;
      phones.set(info.id, {
        ...info,
        name,
        state,
        heldBy: connection?.heldBy,
        debugging: connection?.debugging,
        lastSeenAt,
        albumsUnder: choices.albumsUnder(info.id),
        asksAlbums,
        keepFree: choices.keepFree(info.id),
        albums: albums.linked(info.id),
      });
    };

    for (const phone of known) {
      if (phone.kind !== 'folder' && albums.linked(phone.id).length > 0) add(phone, 'unplugged');
    }
    for (const connection of this.#connections.connections) {
      const { phoneId, address, name, state, kind = 'adb' } = connection;
      // adb goes on listing a phone that has left the Wi-Fi, which would list it twice.
      if (state === 'offline' && this.#networkAddresses.has(address)) continue;
      add({ id: phoneId ?? address, name, kind }, state, connection);
    }
    for (const dir of this.#folders()) {
      for (const card of known) {
        if (dirOf(card.id) === dir && albums.linked(card.id).length > 0) add(card, 'unplugged');
      }
      const isThere = existsSync(dir);
      add(this.#cardAt(dir), isThere ? 'ready' : 'unplugged');
      if (isThere) this.#identify(dir);
    }
    return { state: this.#connections.state, idleState: idleState(), phones: [...phones.values()] };
  }

  /** The list, once it is known which card each folder holds. */
  async identified(): Promise<PhoneList> {
    this.list();
    await Promise.all(this.#identifying.values());
    return this.list();
  }

  /** Follows the connections from now on. Until then, every phone but a folder counts as unplugged. */
  watch(): Promise<Bridges> {
    this.#bridges ??= import('../phone/bridges.ts').then(({ Bridges }) => {
      const bridges = new Bridges();
      bridges.watch((connections) => this.#update(connections));
      return bridges;
    });
    return this.#bridges;
  }

  async wireless(): Promise<Wireless> {
    return (await this.watch()).wireless;
  }

  /** Of one that is on the list. */
  infoOf(phoneId: string): PhoneInfo {
    const found = this.list().phones.find(({ id }) => id === phoneId);
    if (found) return { id: found.id, name: found.name, kind: found.kind };
    throw new AlbumenError('phone-unavailable', 'The phone is not connected.', 'Plug it in and unlock it.');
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
      const connection = readyById(this.#connections).get(phoneId);
      if (connection) return (await this.watch()).open(connection);
      throw new AlbumenError('phone-unavailable', 'The phone is not connected.', 'Plug it in and unlock it.');
    });
  }

  /** Those that are ready and answer. */
  async openAll(): Promise<Phone[]> {
    const ready = this.list().phones.filter(({ state }) => state === 'ready');
    const opened = await Promise.allSettled(ready.map(({ id }) => this.open(id)));
    return opened.flatMap((each) => (each.status === 'fulfilled' ? each.value : []));
  }

  /** A phone that failed may have been unplugged and plugged in again unnoticed, so its next use opens it again. */
  async use<Result>(phoneId: string, work: (phone: Phone) => Result | Promise<Result>): Promise<Result> {
    const opening = this.open(phoneId);
    const phone = await opening;
    try {
      return await work(this.parts.session.home.choices.named(phone));
    } catch (error) {
      // Work that fails late must not close the handle opened since the phone came back.
      const failed = hasCode(error, 'phone-unavailable') && this.#opened.holds(phoneId, opening);
      if (failed) await this.#close(phoneId);
      throw error;
    }
  }

  /** The phone as it is connected now. Nothing announces that a folder's card has been out, so a folder is opened again. */
  async reconnect(phoneId: string): Promise<Phone> {
    if (isFolder(phoneId)) await this.#close(phoneId);
    return this.use(phoneId, (phone) => phone);
  }

  /** Its albums and its plan are read again. */
  refresh(phoneId: string): void {
    this.parts.activeRuns.assertIdle(phoneId);
    this.parts.events.emit('phoneChanged', phoneId);
    this.parts.events.changed();
  }

  /** Every phone that is not syncing. */
  refreshAll(): void {
    const { events, activeRuns } = this.parts;
    for (const { id } of this.list().phones) if (!activeRuns.has(id)) events.emit('phoneChanged', id);
    events.changed();
  }

  async addFolder(dir: string): Promise<string> {
    const phone = await this.#openFolder(dir);
    await phone.close();
    const folders = new Set([...this.parts.session.home.settings().folders, dirOf(phone.info.id) ?? dir]);
    this.parts.session.home.saveSettings({ folders: [...folders] });
    this.parts.events.changed('phones');
    return phone.info.id;
  }

  /** A folder, or a phone until it is next plugged in. Its albums are unlinked. No file is touched. */
  async remove(phoneId: string): Promise<void> {
    const { home } = this.parts.session;
    this.parts.activeRuns.assertIdle(phoneId);
    for (const album of home.albums.linked(phoneId)) home.albums.unlink(phoneId, album.path);
    home.saveSettings({ folders: home.settings().folders.filter((dir) => dir !== dirOf(phoneId)) });
    await this.#release(phoneId);
    this.parts.events.changed();
  }

  /** For a phone that is gone for good: removes it, and ends its pins. */
  async forget(phoneId: string): Promise<void> {
    this.parts.activeRuns.assertIdle(phoneId);
    await this.parts.session.modifyLibrary((engine) => engine.phones.forget(phoneId));
    await this.remove(phoneId);
  }

  async close(): Promise<void> {
    await Promise.all(this.#identifying.values());
    await this.#close();
    await (await this.#bridges)?.close();
  }

  /** Those added in the window, and those linked from the command line. */
  #folders(): string[] {
    const { home } = this.parts.session;
    const linked = home.albums
      .phones()
      .filter((phone) => phone.kind === 'folder' && home.albums.linked(phone.id).length > 0);
    return [...new Set([...home.settings().folders, ...linked.flatMap(({ id }) => dirOf(id) ?? [])])];
  }

  #cardAt(dir: string): PhoneInfo {
    return this.#cards.get(dir) ?? folderInfo(dir);
  }

  /** Tells the window if it turns out to hold another card. */
  async #openFolder(dir: string): Promise<Phone> {
    const { openFolderPhone } = await import('../phone/folder/folder-phone.ts');
    return openFolderPhone(dir, async (root) => {
      const info = await this.parts.session.home.identifyFolder(root);
      const before = this.#cardAt(root.dir);
      this.#cards.set(root.dir, info);
      if (before.id !== info.id) {
        void this.#release(before.id);
        this.parts.events.changed();
      }
      return info;
    });
  }

  /** In the background, since the list is wanted at once. A folder that fails says why when it is used. */
  #identify(dir: string): void {
    if (this.#identifying.has(dir) || !this.parts.session.isOpen) return;
    const closed = this.#openFolder(dir).then((phone) => phone.close());
    this.#identifying.set(
      dir,
      Promise.allSettled([closed]).then(() => this.#identifying.delete(dir)),
    );
  }

  #update(connections: Connections): void {
    const before = readyById(this.#connections);
    const now = readyById(connections);
    this.#connections = connections;
    for (const [phoneId, { address, kind }] of now)
      if (address !== phoneId && kind !== 'mtp') this.#networkAddresses.add(address);
    for (const [phoneId, { address, kind }] of before) {
      const next = now.get(phoneId);
      if (!next) void this.#release(phoneId);
      else if (next.address !== address) void this.#reroute(phoneId, next.kind !== kind);
    }
    const states = connections.connections.map(({ name, state }) => `${name} (${state})`);
    this.parts.log.write('info', 'Phones:', states.join(', ') || connections.state);
    this.parts.events.changed();
    for (const phoneId of now.keys()) if (!before.has(phoneId)) this.parts.events.emit('phoneReady', phoneId);
  }

  /** A run keeps the connection it began on, when a cable joins Wi-Fi or ADB joins MTP. */
  async #reroute(phoneId: string, isOtherKind: boolean): Promise<void> {
    await this.parts.activeRuns.idle(phoneId);
    await this.#release(phoneId);
    this.parts.events.changed();
    // The run may have been cut short, and ADB may find what MTP did not.
    if (isOtherKind && readyById(this.#connections).has(phoneId))
      this.parts.events.emit('phoneReady', phoneId);
  }

  async #release(phoneId: string): Promise<void> {
    this.parts.events.emit('phoneChanged', phoneId);
    await this.#close(phoneId);
  }

  async #close(phoneId?: string): Promise<void> {
    await Promise.allSettled((await this.#opened.forget(phoneId)).map((phone) => phone.close()));
  }
}

function readyById({ connections }: Connections): Map<string, Connection> {
  return new Map(
    connections.flatMap((each) => (each.state === 'ready' && each.phoneId ? [[each.phoneId, each]] : [])),
  );
}
