import { exitWith } from './exit.ts';
import { program } from './program.ts';

await exitWith(() => program.parseAsync(process.argv.slice(2), { from: 'user' }));
