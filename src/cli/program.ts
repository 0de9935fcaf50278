import { readPackage } from '../common/package-path.ts';
import { notEmpty } from './arguments.ts';
import { addActivity } from './commands/activity.ts';
import { addAlbums } from './commands/albums.ts';
import { addArchive } from './commands/archive.ts';
import { addArranging } from './commands/arrange.ts';
import { addConflicts } from './commands/conflicts.ts';
import { addCopies } from './commands/copies.ts';
import { addDoctor } from './commands/doctor.ts';
import { addEdits } from './commands/edits.ts';
import { addExclusions } from './commands/exclusions.ts';
import { addLibrary } from './commands/library.ts';
import { addPhones } from './commands/phones.ts';
import { addPhotos } from './commands/photos.ts';
import { addQuarantine } from './commands/quarantine.ts';
import { addRepair } from './commands/repair.ts';
import { addServe } from './commands/serve.ts';
import { addSettings } from './commands/settings.ts';
import { addSpace } from './commands/space.ts';
import { addStatus } from './commands/status.ts';
import { addSync } from './commands/sync.ts';
import { addTrash } from './commands/trash.ts';
import { Subcommand } from './subcommand.ts';

const { version, description } = readPackage();

export const program = new Subcommand('albumen')
  .description(`${description}. With no command, opens the window.`)
  .version(version)
  .option('--json', 'print the result as JSON')
  .option('--folder <dir>', 'use a folder as the phone', notEmpty)
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError('Add --help to see how it is used.')
  .exitOverride();

const groups = {
  'Phones and albums:': [addPhones, addDoctor, addAlbums, addExclusions],
  'Syncing:': [addStatus, addSync, addSpace, addActivity],
  'Decisions:': [addEdits, addTrash, addQuarantine, addConflicts, addRepair],
  'Library and settings:': [addPhotos, addArranging, addLibrary, addArchive, addCopies, addSettings],
  'Server:': [addServe],
};
for (const [heading, adders] of Object.entries(groups)) {
  program.commandsGroup(heading);
  for (const add of adders) add(program);
}
