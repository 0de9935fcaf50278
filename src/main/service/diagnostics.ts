import { arch, homedir, release, type } from 'node:os';
import { readPackage } from '../../common/package-path.ts';
import { explain } from '../../shared/errors.ts';
import type { Service } from './service.ts';

/** What helps to find a fault, as text to paste into a report. It works when the home does not open. */
export async function diagnostics({
  log,
  session,
  phones,
}: Pick<Service, 'log' | 'session' | 'phones'>): Promise<string> {
  const { version } = readPackage();
  const facts: Record<string, () => unknown> = {
    Status: () => session.status(),
    Phones: () => {
      const { state, phones: listed } = phones.list();
      const described = listed.map(({ name, kind, state, albums }) => {
        return { name, kind, state, albums: albums.map(({ path, mode }) => `${path} (${mode})`) };
      });
      return { state, phones: described };
    },
    'Latest runs': () =>
      session.home.activity.runs({ offset: 0, limit: 5 }).items.map(({ id, phoneId, ...run }) => run),
  };
  const lines = [
    `Albumen ${version}, Electron ${process.versions.electron}, Node ${process.versions.node}`,
    `${type()} ${release()} ${arch()}`,
    ...Object.entries(facts).map(([title, read]) => `${title}: ${attempt(read)}`),
    'Log:',
    ...(await log.lastLines(200)),
  ];
  // The second form is how JSON spells a Windows path.
  const homes = [homedir(), JSON.stringify(homedir()).slice(1, -1)].filter((home) => home.length > 1);
  return homes.reduce((text, home) => text.replaceAll(home, '~'), log.censor(lines.join('\n')));
}

function attempt(read: () => unknown): string {
  try {
    return JSON.stringify(read());
  } catch (error) {
    return explain(error);
  }
}
