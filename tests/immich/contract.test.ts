import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe } from 'vitest';
import { STACK_PERMISSIONS } from '../../src/main/library/immich/check.ts';
import { CAPABILITIES } from '../../src/main/library/immich/immich-library.ts';
import { libraryContract } from '../library/contract/library-contract.ts';
import { filesIn, sha256 } from '../support/files.ts';
import { spoil } from '../support/memory-library.ts';
import { scratch } from '../support/scratch.ts';
import { connect, SHAPES, standIn } from './connect.ts';

describe.for(SHAPES)('Immich %i', (version) => {
  libraryContract(
    async (sources) => {
      const immich = await standIn(version, sources);
      const { store } = immich;
      immich.permissions.push(...STACK_PERMISSIONS);
      // History and pins are only in the local database, which the handles share as two processes do.
      const stateDir = scratch();
      return {
        open: () => connect(immich, { stateDir, sources }),
        async damage({ id }, how) {
          const asset = store.assets.get(id);
          asset.bytes = how === 'missing' ? null : Buffer.from(spoil(asset.bytes, how));
        },
        async stored() {
          const inTransit = filesIn(join(stateDir, 'in-transit')).map((path) => readFileSync(path));
          return [...store.own().flatMap(({ bytes }) => bytes ?? []), ...inTransit].map(sha256);
        },
        emptyTrash: async () => store.emptyTrash(),
        async backUp() {
          const assets = store.own().map((asset) => ({ ...asset }));
          return async () => {
            for (const asset of store.own())
              if (!assets.some(({ id }) => id === asset.id)) store.purge(asset);
            for (const asset of assets) store.assets.set(asset.id, asset);
          };
        },
      };
    },
    { ...CAPABILITIES, trash: true, mergesEqualFiles: true },
  );
});
