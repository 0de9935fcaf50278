import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, posix } from 'node:path';
import { describe } from 'vitest';
import { realSources } from '../../src/common/sources.ts';
import { openFolderPhone } from '../../src/main/phone/folder/folder-phone.ts';
import { writeAt } from '../support/files.ts';
import { MemoryPhone } from '../support/memory-phone.ts';
import { describeOnRig } from '../support/on-rig.ts';
import { startRigPhone } from '../support/rig.ts';
import { phoneContract } from './contract.ts';
import { contentsOf } from './helpers.ts';

describe('a phone in memory', () => {
  phoneContract(async () => {
    const phone = new MemoryPhone(realSources);
    return {
      phone,
      put: (path, bytes, mtime) => phone.write(path, bytes, mtime),
      delete: (path) => phone.delete(path),
      contents: (folder) =>
        Object.fromEntries(
          phone
            .files()
            .filter(({ path }) => posix.dirname(path) === folder)
            .map(({ path, bytes }) => [posix.basename(path), Buffer.from(bytes).toString()]),
        ),
      unplug: () => phone.unplug(),
      stop: () => phone.close(),
    };
  });
});

describe('a folder', () => {
  phoneContract(async () => {
    const dir = mkdtempSync(join(tmpdir(), 'albumen-folder-'));
    const removeAll = () => rmSync(dir, { recursive: true, force: true });
    return {
      phone: await openFolderPhone(dir),
      put: (path, bytes, mtime) => writeAt(dir, path, bytes, mtime),
      delete: (path) => rmSync(join(dir, path)),
      contents: (folder) => contentsOf(join(dir, folder)),
      unplug: removeAll,
      stop: removeAll,
    };
  });
});

for (const [android, sdk] of [
  [14, 34],
  [8, 26],
]) {
  describeOnRig(`Android ${android} over ADB`, () => {
    phoneContract(async () => {
      const rig = await startRigPhone({ sdk });
      if (android === 8) {
        // The rig's tools are newer than Android 8's, which has dd but no `head -c`.
        rig.setTool('head', 'exit 1');
        rig.setTool('dd', 'typeset "$@" && exec /system/bin/head -c $((bs * count)) "$if"');
        // The real one would flush every disk of this computer.
        rig.setTool('sync', '');
      }
      return {
        ...rig,
        phone: await rig.open(),
        delete: (path) => rmSync(rig.hostPath(path)),
        contents: (folder) => contentsOf(rig.hostPath(folder)),
      };
    });
  });
}
