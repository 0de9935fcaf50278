import type { Shell } from './shell.ts';
import { absolute, checkExit, MAIN_STORAGE, requireVolume } from './storage.ts';

/** `cmd` answers at once, where Android 8's `pm` starts Java. Failing both, most apps have a folder of their own. */
const LIST_PACKAGES = `
cmd package list packages -e </dev/null 2>/dev/null || pm list packages -e </dev/null 2>/dev/null ||
  for folder in ${MAIN_STORAGE}/Android/@(data|media)/*; do print -r -- "package:\${folder##*/}"; done`;

export async function listPackages(shell: Shell): Promise<string[]> {
  const { stdout } = await shell(LIST_PACKAGES);
  return Array.from(stdout.matchAll(/^package:([\w.]+)$/gm), ([, name = '']) => name);
}

export async function foldersWith(shell: Shell, name: string, folders: string[]): Promise<Set<string>> {
  const byEntry = new Map(folders.map((folder) => [`${absolute(folder)}/${name}`, folder]));
  // The names are read first, since a script that exits with input unread can lose its exit code.
  const script = `
while IFS= read -r -d '' entry; do if [ -e "$entry" ]; then print -rN -- "$entry"; fi; done
${requireVolume('.')}`;
  const result = await shell(script, { names: [...byEntry.keys()] });
  checkExit(result, name);
  return new Set(result.stdout.split('\0').flatMap((entry) => byEntry.get(entry) ?? []));
}
