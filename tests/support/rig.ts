import { execFile, execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import Database from 'better-sqlite3';
import { packagePath } from '../../src/common/package-path.ts';
import type { Phone } from '../../src/main/sync/phone.ts';
import { isQuick } from './extent.ts';
import { freePort } from './ports.ts';

const SCRIPT = packagePath('scripts/phone-rig');
const RIG_HOME =
  process.env.RIG_HOME ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'albumen/phone-rig');
const SHELL_USER = 2000;
const MAIN_STORAGE = '/storage/emulated/0';

const canRun =
  process.getuid?.() === 0 &&
  fs.existsSync('/etc/debian_version') &&
  fs.readFileSync('/etc/debian_version', 'utf8').startsWith('12.');

/** Why tests on the rig are skipped here, or false. Never set in CI, where they fail instead. */
export const rigSkipReason: string | false =
  (isQuick && 'the quick tests do without it') ||
  (!canRun && !process.env.CI && 'the stand-in phone needs root on Debian 12');

/** Where the phone sees the card that `cardSize` asks for. */
export const RIG_CARD = '/storage/1A2B-3C4D';

/** The SDK of each version of Android that has a profile: its tools have that version's known faults. */
export const PROFILES = { 8: 26, 10: 29, 11: 30, 15: 35 };

/** Storage that refuses to set times, storage that fails to flush, and a gallery that answers with errors. */
export type RigFault = 'times' | 'flush' | 'gallery';

export interface RigOptions {
  /** Android 15's unless given. */
  sdk?: number;
  /** How long each `content` call sleeps: a second unless given. A scan adds a 500th of that for each file. */
  javaMs?: number;
  /** Storage with no FUSE layer and a `content` that costs nothing, for tests that are not about the phone. */
  plain?: boolean;
  props?: Record<string, string>;
  /** Bytes. Makes the main storage a tmpfs of this size. */
  storageSize?: number;
  /** Bytes. Mounts a tmpfs of this size at `RIG_CARD`. */
  cardSize?: number;
  /** Shares this phone's adb server. Stop the newcomer first. */
  beside?: RigPhone;
}

export type RigPhone = Awaited<ReturnType<typeof startRigPhone>>;

function makeFolder(folder: string) {
  if (fs.existsSync(folder)) return;
  makeFolder(dirname(folder));
  fs.mkdirSync(folder);
  fs.chownSync(folder, SHELL_USER, SHELL_USER);
}

function linesOf(log: string) {
  return fs.existsSync(log) ? fs.readFileSync(log, 'utf8').split('\n').slice(0, -1) : [];
}

/** Starts the real adbd as a phone, with an adb server of its own, both on free loopback ports. */
export async function startRigPhone(options: RigOptions = {}) {
  if (!canRun) throw new Error('The stand-in phone needs root on Debian 12.');
  const dir = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'albumen-rig-')));
  const serverPort: number = options.beside?.serverPort ?? (await freePort());
  const port = await freePort();
  const address = `127.0.0.1:${port}`;
  const storage = join(dir, 'storage/emulated/0');
  const scriptOptions = { env: { ...process.env, RIG_HOME, RIG_ADB_PORT: String(serverPort) } };
  const script = async (...args: string[]) => (await promisify(execFile)(SCRIPT, args, scriptOptions)).stdout;
  const props: Record<string, string> = {};
  const mounts = new Set<string>();

  function mount(folder: string, size: number) {
    fs.mkdirSync(folder, { recursive: true });
    execFileSync('mount', ['-t', 'tmpfs', '-o', `size=${size},mode=755`, 'tmpfs', folder]);
    mounts.add(folder);
  }

  function unmount(folder: string) {
    execFileSync('umount', ['--lazy', folder]);
    mounts.delete(folder);
  }

  function cleanUp() {
    process.off('exit', cleanUp);
    execFileSync(SCRIPT, ['down', dir], scriptOptions);
    if (!options.beside) execFileSync(SCRIPT, ['stop'], scriptOptions);
    for (const folder of mounts) unmount(folder);
    fs.rmSync(dir, { recursive: true, force: true });
  }

  const galleryFile = join(dir, 'data/gallery.sqlite');
  function inGallery(use) {
    const db = new Database(galleryFile);
    try {
      return use(db);
    } finally {
      db.close();
    }
  }

  const opened: Phone[] = [];
  const rig = {
    /** The host's path of the phone's main storage. */
    storage,
    address,
    /** The hardware serial, unless `props` gives another. */
    serial: `RIG${port}`,
    serverPort,
    env: {
      ANDROID_ADB_SERVER_PORT: String(serverPort),
      ANDROID_SERIAL: address,
      PATH: join(dir, 'bin') + delimiter + process.env.PATH,
    },

    /** The host's path of a phone path, on the main storage or on a card. */
    hostPath: (path: string) => join(path.startsWith('/') ? dir : storage, path),

    /** Writes a file as an app on the phone would. `mtime` is in seconds. */
    put(path: string, bytes: Uint8Array | string, mtime?: number) {
      const file = rig.hostPath(path);
      makeFolder(dirname(file));
      fs.writeFileSync(file, bytes);
      fs.chownSync(file, SHELL_USER, SHELL_USER);
      if (mtime !== undefined) fs.utimesSync(file, mtime, mtime);
    },

    setProps(changes: Record<string, string>) {
      const lines = Object.entries(Object.assign(props, changes)).map(([key, value]) => `${key}=${value}\n`);
      fs.writeFileSync(join(dir, 'data/props.new'), lines.join(''));
      fs.renameSync(join(dir, 'data/props.new'), join(dir, 'data/props'));
    },

    /** Puts a shell script in place of one of the phone's programs (kept in /system/bin); null undoes it. */
    setTool(name: string, body: string | null) {
      const file = join(dir, 'data/bin', name);
      if (body === null) fs.rmSync(file, { force: true });
      else fs.writeFileSync(file, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
    },

    setFault(fault: RigFault, isOn = true) {
      if (isOn) fs.writeFileSync(join(dir, 'data/faults', fault), '');
      else fs.rmSync(join(dir, 'data/faults', fault), { force: true });
    },

    /** Every `am`, `content` and `sync` command so far. */
    calls: () => linesOf(join(dir, 'data/calls.log')),

    /** Every `flush PATH`, `rename PATH`, `remove PATH` and `sync` that has reached the storage, in order. */
    changes: () => linesOf(join(dir, 'data/storage.log')).map((line) => line.replace(`${MAIN_STORAGE}/`, '')),

    /** What a gallery app shows, by path. `taken` is in milliseconds and `mtime` in seconds. */
    gallery(): { path: string; starred: number; taken: number | null; mtime: number; size: number }[] {
      if (!fs.existsSync(galleryFile)) return [];
      return inGallery((db) =>
        db
          .prepare(`select replace(_data, '${MAIN_STORAGE}/', '') as path, is_favorite as starred, datetaken as taken,
            date_modified as mtime, _size as size from files where not is_pending order by 1`)
          .all(),
      );
    },

    /** Has the gallery find every file, and marks these as favourites. It leaves no trace in `calls`. */
    async star(...paths: string[]) {
      const calls = rig.calls();
      await rig.shell(`content call --uri content://media --method scan_file --arg ${MAIN_STORAGE}`);
      fs.writeFileSync(join(dir, 'data/calls.log'), calls.map((call) => `${call}\n`).join(''));
      inGallery((db) => {
        const star = db.prepare('update files set is_favorite = 1 where _data = ?');
        for (const path of paths) star.run(`${MAIN_STORAGE}/${path}`);
      });
    },

    /** How many processes and threads the phone has started, this question's own shell included. */
    started: async () => Number(await rig.shell('echo $$')),

    shell: (command: string) => script('adb', '-s', address, 'shell', command),

    adb: (...args: string[]) => script('adb', ...args),

    async unplug() {
      await script('down', dir);
    },

    async plug() {
      await script('up', dir, String(port));
    },

    /** Takes the card out, which leaves its empty mount point. The phone reconnects meanwhile. */
    async ejectCard() {
      await rig.unplug();
      unmount(rig.hostPath(RIG_CARD));
      await rig.plug();
    },

    /** Freezes adbd, so that the phone stays connected and says nothing, or thaws it. */
    setSilent(silent: boolean) {
      const parent = fs.readFileSync(join(dir, 'pid'), 'utf8').trim();
      const adbd = Number.parseInt(fs.readFileSync(`/proc/${parent}/task/${parent}/children`, 'utf8'), 10);
      process.kill(adbd, silent ? 'SIGSTOP' : 'SIGCONT');
    },

    /** The phone through the ADB adapter. `stop` closes it. */
    async open(): Promise<Phone> {
      const { createBridge } = await import('../../src/main/phone/adb/bridge.ts');
      const phone = await createBridge({ port: serverPort }).open(address);
      opened.push(phone);
      return phone;
    },

    async stop() {
      await Promise.all(opened.map((phone) => phone.close()));
      cleanUp();
    },
  };

  process.on('exit', cleanUp);
  try {
    await script('install');
    for (const folder of ['bin', 'data']) fs.mkdirSync(join(dir, folder));
    const adb = `#!/bin/sh\nRIG_HOME='${RIG_HOME}' RIG_ADB_PORT=${serverPort} exec '${SCRIPT}' adb "$@"\n`;
    fs.writeFileSync(join(dir, 'bin/adb'), adb, { mode: 0o755 });
    const javaMs = options.javaMs ?? (options.plain ? 0 : 1000);
    rig.setProps({
      'ro.serialno': rig.serial,
      'ro.product.model': 'Rig Phone',
      'ro.build.version.sdk': String(options.sdk ?? PROFILES[15]),
      'rig.storage': options.plain ? 'plain' : 'fuse',
      'rig.java_ms': String(javaMs),
      'rig.scan_ms': String(Math.floor(javaMs / 500)),
      'sys.boot_completed': '1',
      ...options.props,
    });
    if (options.storageSize) mount(storage, options.storageSize);
    if (options.cardSize) mount(rig.hostPath(RIG_CARD), options.cardSize);
    await rig.plug();
  } catch (error) {
    cleanUp();
    throw error;
  }
  return rig;
}
