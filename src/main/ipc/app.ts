import type { appCalls } from '../../shared/ipc/app.ts';
import type { Handlers } from '../../shared/ipc/contract.ts';
import { diagnostics } from '../service/diagnostics.ts';
import type { App } from '../service/service.ts';

export function appHandlers(app: App): Handlers<typeof appCalls> {
  return {
    'app.status': () => app.status(),
    'app.shown': () => void app.events.emit('shown'),
    'app.save': (patch) => {
      app.home.saveSettings(patch);
      app.changed('app');
    },
    'app.copyDiagnostics': async () => app.desktop.copyText(await diagnostics(app)),
    'app.showLog': () => app.desktop.showInFolder(app.log.file),
  };
}
