import { join } from 'node:path';
import { misuse } from '../../shared/errors.ts';
import { ActiveRuns } from './active-runs.ts';
import { PhoneAlbums } from './albums.ts';
import type { Desktop, LoginItem } from './desktop.ts';
import { Events } from './events.ts';
import { Gallery } from './gallery/gallery.ts';
import { autostartEntry } from './home/autostart.ts';
import { homeFolder, logFileIn } from './home/folder.ts';
import { openHome } from './home/home.ts';
import type { Access } from './home/lock.ts';
import { LibraryAdmin } from './library.ts';
import { Log } from './log.ts';
import { ArchiveAdmin } from './maintenance/archives.ts';
import { Maintenance } from './maintenance/maintenance.ts';
import { SecondCopies } from './maintenance/second-copies.ts';
import type { Core } from './part.ts';
import { Phones } from './phones.ts';
import { Pictures } from './pictures/pictures.ts';
import { Playback } from './pictures/playback.ts';
import { Plans } from './plans.ts';
import { Profiles } from './profiles.ts';
import { Runs } from './runs.ts';
import { Session } from './session.ts';
import { SafetyStatus } from './status/status.ts';

export interface ServiceOptions {
  access: Access;
  /** Absent on the command line. */
  desktop?: Desktop;
  /** Where pictures are cached, if not in the home. */
  cacheDir?: string;
}

/** What a person can do, for both fronts. */
export interface Service extends Core {
  library: LibraryAdmin;
  maintenance: Maintenance;
  copies: SecondCopies;
  archives: ArchiveAdmin;
  phones: Phones;
  albums: PhoneAlbums;
  profiles: Profiles;
  plans: Plans;
  runs: Runs;
  gallery: Gallery;
  pictures: Pictures;
  playback: Playback;
  status: SafetyStatus;
  /** On macOS and Windows, only with a window. */
  loginItem: LoginItem | undefined;
  /** Throws if there is no window. */
  desktop(): Desktop;
  /** Cancels any run and waits for the files under way. */
  close(): Promise<void>;
}

/** Opens and starts nothing. The work that goes on beside a window is started by `startBackground`. */
export function createService({ access, desktop, cacheDir }: ServiceOptions): Service {
  const dir = homeFolder();
  const events = new Events();
  const log = new Log(logFileIn(dir));
  log.hide(process.env.ALBUMEN_TOKEN?.trim());
  const session = new Session({ events, log, openHome: () => openHome(access, dir, desktop) });
  const core: Core = { events, log, session, activeRuns: new ActiveRuns() };
  const maintenance = new Maintenance(core);
  const phones = new Phones(core);
  const pictures = new Pictures({ ...core, phones }, cacheDir ?? join(dir, 'window', 'pictures'));
  const gallery = new Gallery(core);
  const plans = new Plans({ ...core, phones });
  const albums = new PhoneAlbums({ ...core, phones, plans, pictures, gallery });
  const runs = new Runs({ ...core, phones });
  const status = new SafetyStatus({ ...core, phones }, access);

  if (desktop) {
    events.on('changed', (topics) => void desktop.changed(topics));
    events.on('notice', (notice) => {
      if (session.isOpen && session.home.settings().notifications) void desktop.notify(notice);
    });
  }

  return {
    ...core,
    library: new LibraryAdmin({ ...core, maintenance }),
    maintenance,
    copies: new SecondCopies({ ...core, maintenance }),
    archives: new ArchiveAdmin(core),
    phones,
    albums,
    profiles: new Profiles({ ...core, phones }),
    plans,
    runs,
    gallery,
    pictures,
    playback: new Playback({ ...core, pictures }),
    status,
    loginItem: process.platform === 'linux' ? autostartEntry : desktop,
    desktop() {
      if (desktop) return desktop;
      throw misuse('This needs Albumen’s window.', 'Open it, and try again there.');
    },
    close() {
      events.removeAllListeners('changed');
      maintenance.stop();
      return session.close(() => phones.close());
    },
  };
}
