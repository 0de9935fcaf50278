import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Library } from '../../src/main/sync/library.ts';
import { sha256 } from '../support/files.ts';
import { spoil } from '../support/memory-library.ts';
import { scratch } from '../support/scratch.ts';
import { libraryContract } from './contract/library-contract.ts';
import { openAt, originalsOf, writeInPlace } from './disk.ts';

libraryContract((sources) => {
  const parent = scratch();
  const [folder, backup] = [join(parent, 'library'), join(parent, 'backup')];
  const handles: Library[] = [];
  const hashOf = (path: string) => sha256(readFileSync(path));

  async function copy(from: string, to: string) {
    for (const handle of handles.splice(0)) await handle.close();
    rmSync(to, { recursive: true, force: true });
    cpSync(from, to, { recursive: true, preserveTimestamps: true });
  }

  return {
    async open() {
      handles.push(await openAt(folder, { sources }));
      return handles.at(-1);
    },
    async damage(version, how) {
      const path = originalsOf(folder).find((each) => hashOf(each) === version.sha256);
      const spoilt = spoil(readFileSync(path), how);
      if (spoilt) writeInPlace(path, spoilt);
      else rmSync(path);
    },
    stored: async () => originalsOf(folder).map(hashOf),
    async backUp() {
      await copy(folder, backup);
      return () => copy(backup, folder);
    },
  };
});
