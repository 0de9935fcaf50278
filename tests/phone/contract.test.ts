import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, posix } from 'node:path';
import { describe, onTestFinished, test } from 'vitest';
import { realSources } from '../../src/common/sources.ts';
import { openFolderPhone } from '../../src/main/phone/folder/folder-phone.ts';
import { writeAt } from '../support/files.ts';
import { MemoryPhone } from '../support/memory-phone.ts';
import { connectResponder } from '../support/mtp/in-process.ts';
import { describeOnRig } from '../support/on-rig.ts';
import { PROFILES, type RigOptions, startRigPhone } from '../support/rig.ts';
import { phoneContract, tryAwkwardNames } from './contract.ts';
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

for (const [device, behaviour] of Object.entries({
  'an Android phone over MTP': { splitsHeader: true },
  'a camera over PTP': { kind: 'camera', omitsEmptyPacket: true },
})) {
  describe(device, () => phoneContract(() => connectResponder(behaviour), { overMtp: true }));
}

async function onRig(options: RigOptions) {
  const rig = await startRigPhone({ javaMs: 0, ...options });
  return {
    ...rig,
    phone: await rig.open(),
    forbidsNames: !options.plain,
    delete: (path) => rmSync(rig.hostPath(path)),
    contents: (folder) => contentsOf(rig.hostPath(folder)),
  };
}

for (const [android, sdk] of Object.entries(PROFILES)) {
  describeOnRig(`Android ${android} over ADB`, () => phoneContract(() => onRig({ sdk })));
}

describeOnRig('storage that takes any name, over ADB', () => {
  test('awkward names are plain text in every method', async () => {
    const subject = await onRig({ plain: true });
    onTestFinished(subject.stop);
    await tryAwkwardNames(subject);
  });
});
