import type { Handlers } from '../../shared/ipc/contract.ts';
import type { photoCalls } from '../../shared/ipc/photos.ts';
import type { App } from '../app/app.ts';

export function photoHandlers(_app: App): Handlers<typeof photoCalls> {
  return {};
}
