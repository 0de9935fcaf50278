import { describe } from 'vitest';
import { Clock } from '../steps.ts';
import { commitContract } from './commits.ts';
import { damageContract } from './damage.ts';
import { feedContract } from './feed.ts';
import type { CreateSubject, SetUp } from './subject.ts';
import { trashContract } from './trash.ts';
import { upkeepContract } from './upkeep.ts';
import { versionContract } from './versions.ts';

/** What every `Library` must do. */
export function libraryContract(create: CreateSubject) {
  const setUp: SetUp = async () => {
    const clock = new Clock();
    const subject = await create(clock);
    return { ...subject, clock, library: await subject.open() };
  };
  describe('commits', () => commitContract(setUp));
  describe('versions', () => versionContract(setUp));
  describe('the trash', () => trashContract(setUp));
  describe('damage', () => damageContract(setUp));
  describe('the change feed', () => feedContract(setUp));
  describe('upkeep', () => upkeepContract(setUp));
}
