import { createHash, type Hash } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import type { Library } from '../../src/main/sync/library.ts';
import type { WritablePhone } from '../../src/main/sync/phone.ts';
import { AlbumenError } from '../../src/shared/errors.ts';
import type { Receipt } from '../../src/shared/library.ts';
import type { MemoryPhone } from '../support/memory-phone.ts';
import type { Event, Moment } from './history.ts';
import type { World } from './world.ts';

export interface Trouble {
  fault?: Event['fault'];
  /** What happens on the phone is at once, so it can also come between the steps of one call. */
  meanwhile?: Moment & { atOnce: boolean; happen(): Promise<void> | void };
}

/** No use of the app needs nearly so many, so more means that retries are unbounded. */
const MOST_CALLS = 5000;
const CHANGES_THINGS =
  /^phone\.(place|remove)|^library\.(commit|move|join|leave|changeAlbum|trash|retire|discard|promote|separate|purge|cleanUp)/;
const UPLOAD_FAULTS = ['garbledUpload', 'wrongChecksum', 'absentChecksum', 'garbledWithNoChecksum'];

export const isUploadFault = (fault: Event['fault']) => UPLOAD_FAULTS.includes(fault?.kind ?? '');

/** Everything between one running app and the world. Faults and interruptions are injected here. */
export class FaultInjector {
  readonly library: Library;
  crashed = false;
  readonly #world: World;
  #trouble: Trouble = {};
  #phone!: MemoryPhone;
  #calls = 0;
  #onCrash = () => {};
  /** The fault that has struck, for those that last. */
  #struck: string | undefined;
  #interruption: Promise<void> | void = undefined;
  /** By path, the removals of raw files that outlived their connection. They strike when a pin is about to end. */
  readonly #survivingRemovals = new Map<string, () => void>();

  /** With `hashes`, the library works out the SHA-256 of what it is given, as Albumen's own do. */
  constructor(world: World, hashes: boolean) {
    this.#world = world;
    const real = world.library.open();
    this.library = {
      ...this.#wrap('library', real),
      albumsFolder: world.albums.folder,
      capabilities: { ...real.capabilities, hashesWhileStaging: hashes },
      read: (versionId) => this.#stream('library.read', () => real.read(versionId)),
      receipt: (id) =>
        this.#call('library.receipt', () => real.receipt(id)).then((r) => r && this.#report(r)),
      stage: async (bytes, size) => {
        const hash = createHash('sha256');
        const staged = await this.#call('library.stage', () => real.stage(this.#carry(bytes, hash), size));
        return {
          content: staged.content,
          sha256: hashes ? hash.digest('hex') : undefined,
          release: () => (this.crashed ? never() : staged.release()),
          commit: async (commit) =>
            this.#report(await this.#call('library.commit', () => staged.commit(commit))),
        };
      },
    };
  }

  async connect<T>(phone: MemoryPhone, trouble: Trouble, work: (phone: WritablePhone) => Promise<T>) {
    const { fault, meanwhile } = trouble;
    this.#trouble = { fault: fault && { ...fault }, meanwhile: meanwhile && { ...meanwhile } };
    [this.#phone, this.#calls, this.#struck] = [phone, 0, undefined];
    if (isUploadFault(fault) || fault?.kind === 'emptyListing') this.#strike(fault?.kind, '');
    const [capacity, hook] = [phone.capacity, phone.beforeStep];
    phone.beforeStep = (step, path) => {
      const struck = this.#struck;
      if (step.includes(':')) this.#step(`phone.${step}`);
      if (!struck && this.#struck === 'survivingShell') this.#world.pendingRemovals.add(phone.file(path));
    };
    const earlier = [...this.#survivingRemovals.keys()];
    const crash = new Promise<undefined>((resolve) => {
      this.#onCrash = () => resolve(undefined);
    });
    try {
      return await Promise.race([work(this.#connected(phone)), crash]);
    } finally {
      // Lets whatever was under way reach its next call, where it hangs.
      if (this.crashed) await setImmediate();
      await this.#interruption;
      if (fault) Object.assign(phone, { capacity, plugged: true, locked: false });
      if (this.#struck === 'libraryFull') this.#world.library.setCapacity(Infinity);
      phone.beforeStep = hook;
      for (const path of earlier) this.#survivingRemovals.delete(path);
    }
  }

  #connected(phone: MemoryPhone): WritablePhone {
    const wrapped = this.#wrap<WritablePhone>('phone', phone);
    const blank = () => this.#struck === 'emptyListing';
    return {
      ...wrapped,
      read: (file) => this.#stream('phone.read', () => phone.read(file)),
      remove: (file, kept) => {
        this.#finishSurvivingShell(phone, file.path, kept.path);
        this.#survivingRemovals.delete(file.path);
        const struck = this.#struck;
        return wrapped.remove(file, kept).catch((error) => {
          const survives = !struck && this.#struck === 'survivingShell' && file.path.endsWith('.dng');
          const { rollBacks } = this.#world.oracle;
          // No shell lasts as long as restoring a library does.
          const isReal = () =>
            rollBacks === this.#world.oracle.rollBacks &&
            phone === this.#phone &&
            [file, kept].every(({ path, sha256 }) => phone.file(path)?.sha256 === sha256);
          if (survives) this.#survivingRemovals.set(file.path, () => isReal() && phone.delete(file.path));
          throw error;
        });
      },
      async listAll(scope) {
        const listing = await wrapped.listAll(scope);
        return blank() ? { ...listing, files: [], unlisted: [{ path: '.', reason: 'It failed.' }] } : listing;
      },
      async list(folder) {
        const listing = await wrapped.list(folder);
        return blank() && listing.complete ? { ...listing, files: [] } : listing;
      },
    };
  }

  /** The worst moment for it: the app has seen both names, and is about to remove the other one. */
  #finishSurvivingShell(phone: MemoryPhone, going: string, kept: string) {
    const world = this.#world;
    // Removing either name ends the shell.
    world.pendingRemovals.delete(phone.file(going));
    if (this.crashed || !world.pendingRemovals.delete(phone.file(kept)) || !phone.file(going)) return;
    this.#outsideApp(() => world.oracle.byHand(() => phone.delete(kept)));
    world.count('surviving shell removed a name');
  }

  #wrap<T extends object>(prefix: string, real: T): T {
    const names = [...Object.keys(real), ...Object.getOwnPropertyNames(Object.getPrototypeOf(real))];
    const wrapped = {};
    for (const name of names.filter((each) => !(each in Object.prototype))) {
      const [value, call] = [real[name], `${prefix}.${name}`];
      wrapped[name] =
        typeof value === 'function' ? (...args) => this.#call(call, () => value.apply(real, args)) : value;
    }
    return wrapped as T;
  }

  async #call<T>(call: string, perform: () => Promise<T>): Promise<T> {
    if (++this.#calls === MOST_CALLS) {
      this.#world.oracle.facts.violate('The app never stops retrying.');
      this.#crash();
    }
    const { meanwhile } = this.#trouble;
    if (!this.crashed && isDue(meanwhile, call)) {
      this.#interruption = this.#outsideApp(() => meanwhile?.happen());
      await this.#interruption;
    }
    if (call === 'library.unpin') for (const strike of this.#survivingRemovals.values()) strike();
    const kind = this.#dueFault(call);
    if (kind === 'crashBefore') this.#crash();
    if (this.crashed) return never();
    let outcome: { value: T } | { error: unknown };
    try {
      outcome = { value: await perform() };
    } catch (error) {
      outcome = { error };
    }
    if (CHANGES_THINGS.test(call)) this.#outsideApp(() => this.#world.oracle.inspect());
    if (kind === 'crashAfter') this.#crash();
    if (this.crashed) return never();
    if ('error' in outcome) throw outcome.error;
    if (call.startsWith('library.') && (kind === 'lostReply' || this.#struck === `noReplyEver ${call}`)) {
      throw new AlbumenError('transient', 'The reply was lost.', 'Try again.');
    }
    return outcome.value;
  }

  /** The test's own code, run inside a call of the app's, which would take its exception for a failed job. */
  #outsideApp(work: () => Promise<void> | void) {
    const report = (error: unknown) =>
      this.#world.oracle.facts.violate(`The simulation threw ${(error as Error).stack}`);
    try {
      return work()?.catch(report);
    } catch (error) {
      report(error);
    }
  }

  async *#stream(call: string, open: () => AsyncIterable<Uint8Array>) {
    yield* await this.#call(call, async () => open());
  }

  /** A step inside one of the phone's calls. */
  #step(call: string) {
    const { meanwhile } = this.#trouble;
    if (meanwhile?.atOnce && isDue(meanwhile, call)) this.#outsideApp(meanwhile.happen);
    if (this.#dueFault(call)?.startsWith('crash')) this.#crash();
  }

  #dueFault(call: string) {
    const { fault } = this.#trouble;
    if (!fault || this.#struck || this.crashed) return undefined;
    const needsLibrary = fault.kind === 'lostReply' || fault.kind === 'noReplyEver';
    if (needsLibrary && !call.startsWith('library.')) return undefined;
    if (
      !isDue(
        needsLibrary && fault.call.startsWith('phone.') ? Object.assign(fault, { call: '' }) : fault,
        call,
      )
    ) {
      return undefined;
    }
    this.#strike(fault.kind, call);
    return fault.kind;
  }

  #strike(kind: string | undefined, call: string) {
    this.#struck = kind === 'noReplyEver' ? `${kind} ${call}` : kind;
    this.#world.count(`fault ${kind}`);
    if (call) this.#world.count(`fault at ${call}`);
    if (kind === 'disconnect' || kind === 'survivingShell' || kind === 'phonePowerCut') this.#phone.unplug();
    if (kind === 'phonePowerCut')
      this.#outsideApp(() => this.#world.oracle.byHand(() => void this.#phone.losePower()));
    if (kind === 'locked') this.#phone.locked = true;
    if (kind === 'phoneFull') this.#phone.capacity = 0;
    if (kind === 'libraryFull') this.#world.library.setCapacity(0);
  }

  /** The phone sees the app's death as a pulled cable. */
  #crash() {
    this.crashed = true;
    this.#phone.unplug();
    this.#onCrash();
  }

  async *#carry(bytes: AsyncIterable<Uint8Array>, hash: Hash) {
    for await (const chunk of bytes) {
      hash.update(chunk);
      const garbles = this.#struck?.startsWith('garbled');
      yield garbles ? Buffer.concat([chunk.subarray(0, -1), Buffer.from('#')]) : chunk;
    }
  }

  #report(receipt: Receipt): Receipt {
    if (this.#struck === 'wrongChecksum') return { ...receipt, checksum: '0'.repeat(64) };
    const silent = this.#struck === 'absentChecksum' || this.#struck === 'garbledWithNoChecksum';
    return silent ? { ...receipt, checksum: null } : receipt;
  }
}

function isDue(moment: Moment | undefined, call: string) {
  return moment !== undefined && call.startsWith(moment.call) && moment.after-- === 0;
}

function never() {
  return new Promise<never>(() => {});
}
