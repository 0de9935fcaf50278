import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { deviceOf, isSameDevice } from '../../src/common/device.ts';
import { cardReader, mountDisk, scratch } from '../support/scratch.ts';

const same = (a: string, b: string, root?: string) => isSameDevice(deviceOf(a, root), deviceOf(b, root));

test('two folders on a disk share it, and a folder that is not there shares nothing', () => {
  const absent = join(scratch(), 'absent');
  expect([same(scratch(), scratch()), deviceOf(absent), same(absent, absent)]).toEqual([true, null, false]);
});

test('a server is known by its host', () => {
  expect([
    same('https://nas.example:8470', 'http://nas.example:9000'),
    same('https://nas.example', 'https://other.example'),
    same('http://localhost:8470', 'http://127.0.0.1:8470'),
  ]).toEqual([true, false, true]);
});

test('another disk is told apart, and a link, a bind mount or a disk image is not', (context) => {
  const [here, disk, bound, card] = [scratch(), scratch(), scratch(), scratch()];
  mountDisk(context, disk, 1);
  symlinkSync(here, join(disk, 'link'));
  execFileSync('mount', ['--bind', disk, bound]);
  onTestFinished(() => void spawnSync('umount', [bound]));
  cardReader(context, card).insert('card');
  expect([same(here, disk), same(here, join(disk, 'link')), same(disk, bound), same(here, card)]).toEqual([
    false,
    true,
    true,
    true,
  ]);
});

test.runIf(process.platform === 'linux')(
  'partitions and logical volumes are on the disks beneath them',
  () => {
    const [root, mounts] = [scratch(), scratch()];
    const make = (path: string, text = '') => {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), text);
    };
    const link = (path: string, to: string) => {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      symlinkSync(join(root, to), join(root, path));
    };
    const blocks = { sda1: 'sda/sda1', sda2: 'sda/sda2', sdb1: 'sdb/sdb1', sdc1: 'sdc/sdc1', 'dm-0': 'dm-0' };
    for (const [name, path] of Object.entries(blocks)) {
      make(`dev/${name}`);
      make(`sys/devices/${path}/${name === 'dm-0' ? 'size' : 'partition'}`);
      link(`sys/class/block/${name}`, `sys/devices/${path}`);
      mkdirSync(join(mounts, `on ${name}`));
    }
    for (const name of ['sda2', 'sdb1'])
      link(`sys/devices/dm-0/slaves/${name}`, `sys/devices/${blocks[name]}`);
    const lines = Object.keys(blocks).map(
      (name, n) => `${n} 1 0:${n} / ${mounts}/on\\040${name} rw - btrfs /dev/${name} rw`,
    );
    make('proc/self/mountinfo', `${lines.join('\n')}\n`);

    const sharing = (name: string) =>
      Object.keys(blocks).filter((other) =>
        same(join(mounts, `on ${name}`), join(mounts, `on ${other}`), root),
      );
    expect(['sda1', 'sdb1', 'sdc1'].map(sharing)).toEqual([
      ['sda1', 'sda2', 'dm-0'],
      ['sdb1', 'dm-0'],
      ['sdc1'],
    ]);
  },
);
