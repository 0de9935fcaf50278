// Makes a preview of every file in a folder and does nothing else, then prints the seconds that took.

import { readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { createMedia } from '../src/media/create-media.ts';
import { DEFAULT_SETTINGS } from '../src/shared/settings.ts';
import { STAMP } from '../tests/media/fixtures/stamp.ts';

const [folder] = process.argv.slice(2);
const media = createMedia();

const began = performance.now();
await pLimit(2 * availableParallelism()).map(readdirSync(folder), async (name) => {
  const result = await media.preview(join(folder, name), { ...STAMP, name }, DEFAULT_SETTINGS.previewEdge);
  if (!result.made) throw new Error(`${name}: ${result.reason.code}`);
});
process.stdout.write(String((performance.now() - began) / 1000));
await media.close();
