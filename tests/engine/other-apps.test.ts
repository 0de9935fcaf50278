import { mkdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Ticks } from '../../src/main/service/reviews/ticks.ts';
import { CAMERA, LONG_AGO } from '../support/files.ts';
import { describeOnRig } from '../support/on-rig.ts';
import { RIG_CARD } from '../support/rig.ts';
import { offloading } from './support/computer.ts';
import { linkedRig } from './support/real.ts';
import { linked, picture } from './support/toy.ts';

const CHAT = 'Android/media/com.example.chat/Media';

/** The offloads that a review starts with unticked. */
function unticked({ actions }) {
  const ticks = new Ticks(actions);
  return ticks.actions('offload').flatMap((action) => (ticks.isTicked(action) ? [] : action.path));
}

test('under Android/media, the review names the app and unticks the swaps that rename a file', async () => {
  const { computer } = await linked({
    [`${CHAT}/a.jpg`]: picture(1),
    [`${CHAT}/v.mp4`]: picture(2),
    'w.mp4': picture(3),
  });
  await computer.link({}, CHAT);
  const plan = await computer.plan({ goal: 'offload', paths: [CHAT, CAMERA] });
  expect.soft(unticked(plan)).toEqual([`${CHAT}/v.mp4`]);
  expect(plan.warnings).toMatchObject([
    { kind: 'other-app', message: expect.stringMatching(/com\.example\.chat.*1 file/) },
  ]);
  expect((await computer.plan(offloading(CAMERA))).warnings).toEqual([]);
});

test('a target of free space is met without the swaps that await approval', async () => {
  const { computer, phone } = await linked({ 'new.jpg': picture(1) });
  phone.put(`${CHAT}/old.mp4`, picture(2), LONG_AGO - 1e6);
  computer.settings.previewEdge = 10;
  await computer.link({}, CHAT);
  const untilFree = (await phone.freeSpace('.')) + 100;
  const { actions } = await computer.plan({ goal: 'offload', paths: [CHAT, CAMERA], untilFree });
  expect(actions.filter(({ kind }) => kind === 'offload')).toMatchObject([
    { path: `${CHAT}/old.mp4`, needsApproval: true },
    { path: `${CAMERA}/new.jpg`, because: { code: 'frees-space' } },
  ]);
});

describeOnRig('on the real adbd,', () => {
  test('Syncthing’s folders are unticked on any volume, and backup apps are named', async () => {
    const { rig, computer } = await linkedRig({ 'a.jpg': 'a' }, { plain: true, cardSize: 1 << 20 });
    const paths = [CAMERA, `DCIM/it's $(here)`, `${RIG_CARD}/Old`];
    for (const path of paths.slice(1)) {
      rig.put(`${path}/b.jpg`, path, LONG_AGO);
      await computer.link({}, path);
    }
    const review = async () => {
      const plan = await computer.plan({ goal: 'offload', paths });
      const found = plan.warnings.filter(({ kind }) => kind === 'other-app');
      return { unticked: unticked(plan).sort(), found: found.map(({ because }) => because) };
    };
    expect(await review()).toEqual({ unticked: [], found: [] });

    for (const folder of [paths[1], RIG_CARD]) mkdirSync(rig.hostPath(`${folder}/.stfolder`));
    rig.setTool('cmd', 'echo package:com.dropbox.android; echo package:com.microsoft.skydrive.not');
    expect.soft(await review()).toMatchObject({
      unticked: [`${RIG_CARD}/Old/b.jpg`, `${paths[1]}/b.jpg`],
      found: [
        { code: 'syncthing-shares', names: [RIG_CARD, paths[1]], files: 2 },
        { code: 'backup-apps', apps: ['Dropbox'] },
      ],
    });

    // With no list of packages, the folders that apps keep tell of them.
    rig.setTool('cmd', 'exit 20');
    rig.put('Android/data/com.google.android.apps.photos/cache/x', '');
    expect((await review()).found.at(-1)).toEqual({ code: 'backup-apps', apps: ['Google Photos'] });
  });
});
