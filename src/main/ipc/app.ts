import type { appCalls } from '../../shared/ipc/app.ts';
import type { Handlers } from '../../shared/ipc/contract.ts';
import { diagnostics } from '../service/diagnostics.ts';
import { missingPrograms } from '../service/programs.ts';
import type { Service } from '../service/service.ts';

export function appHandlers(service: Service): Handlers<typeof appCalls> {
  const { events, log, session, desktop, loginItem } = service;
  return {
    'app.status': () => session.status(),
    'app.firstPaint': () => void events.emit('firstPaint'),
    'app.save': (patch) => session.saveSettings(patch),
    'app.startsAtLogin': () => (loginItem ?? desktop()).startsAtLogin(),
    'app.setStartAtLogin': (on) =>
      (loginItem ?? desktop()).setStartAtLogin(on).finally(() => events.changed('app')),
    'app.missingPrograms': missingPrograms,
    'app.copyDiagnostics': async () => desktop().copyText(await diagnostics(service)),
    'app.copyText': (text) => desktop().copyText(text),
    'app.showLog': () => desktop().showInFolder(log.file),
  };
}
