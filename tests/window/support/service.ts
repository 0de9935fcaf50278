import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import type { Desktop, Notice } from '../../../src/main/service/desktop.ts';
import { logToFile } from '../../../src/main/service/log-file.ts';
import { createService } from '../../../src/main/service/service.ts';
import { freePort } from '../../support/ports.ts';
import { pathWithIdleAdb } from './idle-adb.ts';

/** The service, on a home and a library of its own. */
export async function serviceForTest(desktop: Partial<Desktop> = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'albumen-app-')));
  const [home, library] = [join(dir, 'home'), join(dir, 'library')];
  vi.stubEnv('ALBUMEN_HOME', home);
  vi.stubEnv('ALBUMEN_LIBRARY', undefined);
  vi.stubEnv('ALBUMEN_TOKEN', undefined);
  vi.stubEnv('ANDROID_ADB_SERVER_PORT', String(await freePort()));
  vi.stubEnv('PATH', pathWithIdleAdb(dir));
  const notices: Notice[] = [];
  const service = createService({
    access: 'write',
    cacheDir: join(dir, 'pictures'),
    desktop: {
      changed: async () => {},
      notify: async (notice) => void notices.push(notice),
      seal: async () => null,
      ...desktop,
    } as Desktop,
  });
  logToFile(service.log);
  service.session.home.saveSettings({ library, guideSeen: true });
  onTestFinished(async () => {
    await service.close();
    vi.unstubAllEnvs();
    rmSync(dir, { recursive: true, force: true });
  });
  return { service, dir, home, library, notices };
}
