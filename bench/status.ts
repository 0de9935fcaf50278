import { deepStrictEqual, strictEqual } from 'node:assert';
import { hash, randomBytes } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import sharp from 'sharp';
import { openLocalLibrary } from '../src/main/library/local/local-library.ts';
import { describeStamp, seal } from '../src/media/stamp.ts';
import { LONG_AGO } from '../tests/support/files.ts';
import type { Benchmark } from './support/benchmark.ts';
import { checkOutcome } from './support/check.ts';
import { time } from './support/measure.ts';

const RDF = 'http://www.w3.org/1999/02/22-rdf-syntax-ns#';

/** A JPEG that is stamped and sealed as any preview is. Making 50,000 real ones would take hours. */
function previewOf(jpeg: Buffer, library: string, original: Uint8Array, index: number): Buffer {
  const description = describeStamp({
    library,
    album: 'Camera',
    photo: '',
    hash: hash('sha256', original),
    name: `IMG_${String(index).padStart(6, '0')}.jpg`,
    mtime: LONG_AGO + index,
    phone: '',
    mode: 'backup',
    asset: '',
    origin: 'phone',
  });
  const xmp = `<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="${RDF}">${description}</rdf:RDF></x:xmpmeta>`;
  const segment = Buffer.from(`\0\0\0\0http://ns.adobe.com/xap/1.0/\0${xmp}`);
  segment.writeUInt16BE(0xffe1, 0);
  segment.writeUInt16BE(segment.length - 2, 2);
  const preview = Buffer.concat([jpeg.subarray(0, 2), segment, jpeg.subarray(2)]);
  seal(preview);
  return preview;
}

/** Until the previews' originals have files of their own, every command spends seconds on that, which would hide the rest. */
async function awaitProtection(folder: string): Promise<void> {
  const library = await openLocalLibrary(folder, { expectedId: null });
  await library.cleanUp();
  while ((await library.protectionRoom())?.pending) await setTimeout(1000);
  await library.close();
}

/** The set-up takes minutes, and a person whose index was lost waits for the same steps. */
async function step(name: string, work: () => Promise<void>): Promise<void> {
  console.error(`  ${name}: ${(await time(work)).toFixed(0)} s`);
}

/** 100,000 photos, all really backed up and half of them previews on the phone, against a plan for the same. */
export const status: Benchmark = async (stage) => {
  const previews = stage.scaled(50_000);
  const originals = Array.from({ length: previews * 2 }, () => randomBytes(200));
  await stage.fill(originals.length, (index) => originals[index]);
  const cli = await stage.freshAlbumen();
  await step('Backing up', async () => checkOutcome(await cli.json('apply'), 'copied', originals.length));

  const { id } = await cli.json('library');
  const create = { width: 8, height: 8, channels: 3, background: 'grey' } as const;
  const jpeg = await sharp({ create }).jpeg().toBuffer();
  await stage.fill(previews, (index) => previewOf(jpeg, id, originals[index], index));
  await step('Pinning', async () => checkOutcome(await cli.json('apply'), 'updated', previews));
  await step('Protecting', () => awaitProtection(cli.library));
  // This one takes the pins from the library's feed.
  await cli.text('plan');

  const seconds = await stage.medians(async () => ({
    plan: await time(async () => strictEqual((await cli.json('plan')).actions.length, 0)),
    status: await time(async () => {
      const { safe, phones } = await cli.json('status');
      deepStrictEqual([safe, phones[0].previews, phones[0].both.count], [true, previews, previews]);
    }),
  }));
  return [
    {
      work: `Status of ${originals.length.toLocaleString('en')} photos, half of them previews`,
      albumen: seconds.status,
      baseline: 'A no-change plan',
      reference: seconds.plan,
      unit: 's',
    },
  ];
};
