// A second process on a library folder: `other-process.ts FOLDER die-after STEP`, or `FOLDER clean-up`.

import { realSources } from '../../src/common/sources.ts';
import { inProcessLibrary } from '../../src/main/library/in-process.ts';
import { openLocalLibrary } from '../../src/main/library/local/local-library.ts';
import { GRACE_PERIOD } from '../../src/store/core/sweep.ts';
import { openFolder } from '../../src/store/disk/folder-storage.ts';
import { asPhoto, commitOf } from './steps.ts';

const [folder, job, fatalStep] = process.argv.slice(2);

function reached(step: string) {
  if (step === fatalStep) process.kill(process.pid, 'SIGKILL');
}

async function commitAndDie() {
  const { own: workspace, albums } = await openFolder(folder, { expectedId: null, sources: realSources });
  const library = inProcessLibrary(
    {
      ...workspace,
      metadata: {
        ...workspace.metadata,
        write: (work) =>
          workspace.metadata.write(async (transaction) => {
            reached('the flush');
            return work(transaction).finally(() => reached('the records, uncommitted'));
          }),
      },
      follower: { notify: () => reached('the transaction'), catchUp: async () => {} },
    },
    folder,
    async () => {},
  );
  async function* bytes() {
    yield Buffer.alloc(1024 * 1024, 'x');
    reached('half the bytes');
    yield Buffer.alloc(1024 * 1024, 'x');
  }
  await (await library.stage(bytes(), 2 * 1024 * 1024)).commit(commitOf(asPhoto(), { operationId: 'once' }));
  await albums.catchUp();
  reached('the link');
}

/** Cleans up for each message, each time by a clock that makes every waiting upload too old. */
async function cleanUpOnRequest() {
  let time = Date.now();
  const library = await openLocalLibrary(folder, {
    expectedId: null,
    sources: { ...realSources, now: () => time },
  });
  process.on('message', async () => {
    time += 2 * GRACE_PERIOD;
    process.send('begun');
    await library.cleanUp();
    process.send('done');
  });
  process.send(library.id);
}

await (job === 'die-after' ? commitAndDie() : cleanUpOnRequest());
