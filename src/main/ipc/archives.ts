import type { HandlersOf } from '../../shared/ipc/contract.ts';
import type { Service } from '../service/service.ts';

const ROWS_SHOWN = 300;

export function archiveHandlers({ archives, phones, desktop }: Service): HandlersOf<'archives'> {
  return {
    'archives.list': () => archives.list(),
    'archives.details': (id) => archives.details(id, ROWS_SHOWN),
    'archives.addFolder': async () => {
      const folder = await desktop().chooseFolder('Choose the folder that holds your photos');
      if (!folder) return null;
      const { id } = await archives.add(folder, null);
      void archives.scanInBackground(id);
      return id;
    },
    'archives.scan': (id) => void archives.scanInBackground(id),
    'archives.stop': (id) => archives.stop(id),
    'archives.recover': async (id) => archives.recover(id, { phones: await phones.openAll() }),
    'archives.forget': async (id) => {
      const forgotten = await archives.forget(id);
      void archives.scanInBackground(id);
      return forgotten;
    },
    'archives.remove': (id) => archives.remove(id),
  };
}
