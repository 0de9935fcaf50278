import { emptyReport, type FolderReport } from '../../../shared/albums-folder.ts';
import type { commandCalls } from '../../../shared/ipc/commands.ts';
import type { Handlers } from '../../../shared/ipc/contract.ts';
import { Volume } from '../../../store/disk/volume.ts';
import type { IntakeOptions } from '../../sync/albums-folder/intake.ts';
import { takeIn } from '../decisions/albums-folder.ts';
import type { Command } from './command.ts';
import { withConnectedPhones } from './connected-phones.ts';

export function folderHandlers(command: Command): Handlers<typeof commandCalls.folder> {
  const { service } = command;

  /** A command that finds no phone must not have started a library, or waited for a server. */
  function hasFolder(): boolean {
    const { location, onServer } = service.session.home.libraryLocation();
    return !onServer && new Volume(location).readId() !== null;
  }

  async function takeInNow(options: IntakeOptions): Promise<FolderReport> {
    const withPhones: IntakeOptions['withPhones'] = (work) => withConnectedPhones(command, work);
    return takeIn(service, await command.engine(), { ...options, withPhones });
  }

  return {
    'folder.look': async () => ({
      ...emptyReport(),
      ...(hasFolder() && (await (await command.engine()).albumsFolder.look())),
    }),
    'folder.takeIn': ({ approve = [], decline = [], keepBoth }) => {
      if (!hasFolder()) return emptyReport();
      const options: IntakeOptions = {};
      if (approve.includes('replace')) options.edits = 'replace';
      if (decline.includes('replace')) options.edits = 'decline';
      if (keepBoth) options.edits = 'keepBoth';
      if ([...approve, ...decline].includes('move')) options.moves = { approve: approve.includes('move') };
      return takeInNow(options);
    },
    'folder.answerHeld': (held) => takeInNow({ held }),
  };
}
