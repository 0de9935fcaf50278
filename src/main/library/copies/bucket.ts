import { join } from 'node:path';
import { deviceOf } from '../../../common/device.ts';
import { misuse } from '../../../shared/errors.ts';
import { sweep } from '../../../store/core/sweep.ts';
import { type Bucket, openBucket } from '../../../store/s3/bucket.ts';
import {
  belongsToServer,
  bucketAt,
  bucketSettings,
  openCopyBucket,
  readCopyMarker,
  writeCopyMarker,
} from '../../../store/s3/copy-bucket.ts';
import { missingCopy, type Opening, type Replica, storedIn } from './replica.ts';

export async function openBucketReplica(
  opening: Opening,
  env: NodeJS.ProcessEnv,
  stateDir: string,
): Promise<Replica> {
  const { library, sources } = opening;
  const options = bucketAt(opening.location, bucketSettings(env));
  const bucket = openBucket(options);
  try {
    const id = await identify(bucket, opening);
    const storage = await openCopyBucket(bucket, library.id, { cache: join(stateDir, id), sources });
    return {
      ...storedIn(storage),
      id,
      location: storage.location,
      device: deviceOf(options.endpoint),
      check: async () => void (await identify(bucket, { ...opening, expectedId: id, create: false })),
      async finish(_library, _copied, { photoIds, thorough }) {
        if (photoIds) return;
        await sweep(storage.own);
        // The log is all that the bucket can be restored from, and it may have lost an object too.
        await storage.own.metadata.reconcile(thorough);
      },
      close: () => storage.close().finally(() => bucket.client.destroy()),
    };
  } catch (error) {
    bucket.client.destroy();
    throw error;
  }
}

async function identify(bucket: Bucket, opening: Opening): Promise<string> {
  const { location, expectedId, create, library, sources } = opening;
  const [marker, isServers] = await Promise.all([readCopyMarker(bucket), belongsToServer(bucket)]);
  const isOther = expectedId !== null && marker?.id !== expectedId;
  if (isOther || (!marker && !create)) throw missingCopy(location, 'Check ALBUMEN_S3_ENDPOINT.');
  if (isServers || (marker && marker.libraryId !== library.id)) {
    const holds = isServers ? 'is the storage of an Albumen server' : 'holds another library';
    throw misuse(`The bucket ${bucket.name} ${holds}.`, 'Choose an empty bucket.');
  }
  if (marker) return marker.id;
  const id = sources.newId();
  await writeCopyMarker(bucket, { id, libraryId: library.id });
  return id;
}
