import type { TestRecord, TestRecords } from '../../src/main/sync/phone-tests.ts';

/** For an engine with no home. */
export function recordsInMemory(): TestRecords {
  const records = new Map<string, TestRecord | undefined>();
  return {
    get: (phoneId, volume) => records.get(phoneId + volume),
    set: (phoneId, volume, record) => void records.set(phoneId + volume, record),
  };
}
