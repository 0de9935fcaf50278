import { join } from 'node:path';
import { z } from 'zod';
import { readJson } from '../../../common/json.ts';
import type { TestRecord, TestRecords } from '../../sync/phone-tests.ts';
import { writeJson } from './json-file.ts';

const recordSchema = z.object({
  build: z.string(),
  failure: z.object({ step: z.string(), text: z.string() }).nullable(),
});

/** By the phone's id, followed for a card by its path. */
const fileSchema = z.object({ format: z.literal(1), volumes: z.record(z.string(), recordSchema) });

export function phoneTestsFile(dir: string): TestRecords {
  const file = join(dir, 'phone-tests.json');
  const read = (): Map<string, TestRecord> =>
    new Map(Object.entries(readJson(file, fileSchema)?.volumes ?? {}));
  return {
    get: (phoneId, volume) => read().get(phoneId + volume),
    set(phoneId, volume, record) {
      const volumes = read();
      if (record) volumes.set(phoneId + volume, record);
      else if (!volumes.delete(phoneId + volume)) return;
      writeJson(file, { format: 1, volumes: Object.fromEntries(volumes) });
    },
  };
}
