import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe } from 'vitest';
import { OPTIONAL_PERMISSIONS } from '../../src/main/library/immich/check.ts';
import { CAPABILITIES } from '../../src/main/library/immich/immich-library.ts';
import { libraryContract } from '../library/contract/library-contract.ts';
import { filesIn, sha256 } from '../support/files.ts';
import { spoil } from '../support/memory-library.ts';
import { scratch } from '../support/scratch.ts';
import { accountOn, emptyTrash, SERVERS } from './accounts.ts';
import { connect } from './connect.ts';

describe.for(SERVERS)('Immich %s', (server) => {
  libraryContract(
    async (sources) => {
      const account = await accountOn(server, OPTIONAL_PERMISSIONS, sources);
      // History and pins are only in the local database, which the handles share as two processes do.
      const stateDir = scratch();
      return {
        open: () => connect(account, { stateDir, sources }),
        damage: ({ id }, how) =>
          account.rewrite(id, (bytes) => (how === 'missing' ? null : spoil(bytes, how))),
        async stored() {
          const inTransit = filesIn(join(stateDir, 'in-transit')).map((path) => readFileSync(path));
          return [...(await account.files()), ...inTransit].map(sha256);
        },
        emptyTrash: () => emptyTrash(account),
        backUp: account.backUp,
      };
    },
    { ...CAPABILITIES, trash: true, mergesEqualFiles: true },
  );
});
