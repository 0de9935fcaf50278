import type { Handlers } from '../../shared/ipc/contract.ts';
import type { decisionCalls } from '../../shared/ipc/decisions.ts';
import type { Service } from '../service/service.ts';

export function decisionHandlers(service: Service): Handlers<typeof decisionCalls> {
  const { replacements, versions, quarantine, trash, repairs } = service;
  return {
    'replacements.view': ({ state }) => replacements.view(state),
    'replacements.list': ({ state, ...page }) => replacements.list(state, page),
    'replacements.measure': ({ key }) => replacements.measure(key),
    'replacements.answer': ({ state, chosen, answer }) => replacements.answer(state, chosen, answer),

    'versions.list': ({ photoId, ...page }) => versions.list(photoId, page),
    'versions.answer': ({ versionId, answer }) => versions.answer(versionId, answer),
    'versions.revert': ({ versionId }) => versions.revert(versionId),

    'conflicts.list': (page) => versions.conflicts(page),
    'conflicts.resolve': ({ key, keep }) => versions.resolveConflict(key, keep),

    'quarantine.list': ({ which, ...page }) => quarantine.list(which, page),
    'quarantine.measure': ({ key }) => quarantine.measure(key),
    'quarantine.resolve': ({ key, choice }) => quarantine.resolve(key, choice),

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
    'repair.find': () => repairs.find(),
    'repair.apply': (chosen) => repairs.apply(chosen),
  };
}
