import type { Handlers } from '../../shared/ipc/contract.ts';
import type { decisionCalls } from '../../shared/ipc/decisions.ts';
import { quarantineHandlers } from '../service/decisions/quarantine.ts';
import { replacementHandlers } from '../service/decisions/replacements.ts';
import { versionHandlers } from '../service/decisions/versions.ts';
import type { Service } from '../service/service.ts';

export function decisionHandlers(service: Service): Handlers<typeof decisionCalls> {
  const { trash, repairs } = service;
  return {
    ...replacementHandlers(service),
    ...versionHandlers(service),
    ...quarantineHandlers(service),

    'trash.view': ({ search }) => trash.view(search),
    'trash.list': ({ search, ...page }) => trash.list(search, page),
    'trash.put': ({ photoId }) => trash.put(photoId),
    'trash.restore': (which) => trash.restore(which),
    'trash.forecast': (which) => trash.forecast(which),
    'trash.empty': ({ search, chosen, ...overrides }) => trash.empty({ search, chosen }, overrides),
    'trash.overdue': () => trash.overdue(),
    'trash.lastCopies': () => trash.lastCopies(),
    'trash.restoreLastCopies': (chosen) => trash.restoreLastCopies(chosen),

    'repair.view': () => repairs.view(),
    'repair.list': (page) => repairs.list(page),
    'repair.damaged': (page) => repairs.damaged(page),
    'repair.find': () => repairs.find(),
    'repair.mend': () => repairs.mend(),
    'repair.progress': () => repairs.progress,
    'repair.stop': () => repairs.stop(),
    'repair.apply': (chosen) => repairs.apply(chosen),
  };
}
