import type { Handlers } from '../../shared/ipc/contract.ts';
import type { decisionCalls } from '../../shared/ipc/decisions.ts';
import { quarantineHandlers } from '../service/decisions/quarantine.ts';
import { repairHandlers } from '../service/decisions/repairs.ts';
import { replacementHandlers } from '../service/decisions/replacements.ts';
import { trashHandlers } from '../service/decisions/trash.ts';
import { versionHandlers } from '../service/decisions/versions.ts';
import type { Service } from '../service/service.ts';

export function decisionHandlers(service: Service): Handlers<typeof decisionCalls> {
  return {
    ...replacementHandlers(service),
    ...versionHandlers(service),
    ...quarantineHandlers(service),
    ...trashHandlers(service),
    ...repairHandlers(service),
  };
}
