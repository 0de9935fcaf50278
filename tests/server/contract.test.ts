import type { Value } from '../../src/store/sql/database.ts';
import { libraryContract } from '../library/contract/library-contract.ts';
import type { Clock } from '../library/steps.ts';
import { sha256 } from '../support/files.ts';
import { onBothStorages, type Stage, serve } from './stage.ts';

const TABLES = ['photos', 'versions', 'blocks', 'operations', 'changes'];

/** As a dump of the database and its later restore would. */
async function dump({ storage: { database } }: Stage) {
  const saved = new Map<string, Record<string, Value>[]>();
  for (const table of TABLES)
    saved.set(table, await database.read((sql) => sql.all(`select * from ${table}`)));
  return () =>
    database.write(null, async (sql) => {
      for (const [table, rows] of saved) {
        await sql.run(`delete from ${table}`);
        for (const values of rows.map(Object.values)) {
          await sql.run(`insert into ${table} values (${values.map(() => '?')})`, ...values);
        }
      }
    });
}

onBothStorages((newSite) =>
  libraryContract(async (clock) => {
    const site = await newSite();
    const stage = await serve(site, { clock: clock as Clock });
    return {
      stagesLocally: true,
      open: () => stage.open(),
      damage: ({ id }, how) => stage.damage(id, how),
      stored: async () =>
        Promise.all(
          (await stage.objects()).map(async (object) => sha256(await site.get(stage.workspace, object))),
        ),
      async backUp() {
        const restore = await dump(stage);
        // With its log, the database would only catch up.
        return () => site.loseLog().then(restore);
      },
    };
  }),
);
