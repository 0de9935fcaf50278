import { packagePath } from '../../common/package-path.ts';
import type { Volume } from '../disk/volume.ts';
import type { Database, Sql, Value } from '../sql/database.ts';
import { Connection } from './connection.ts';

/** The database of a library folder. All its writes take turns, whatever their workspace. */
export function openSqliteDatabase(volume: Volume, file: string = volume.database): Database {
  const migrations = packagePath('src', 'store', 'sqlite', 'migrations');
  const connection = new Connection(file, volume, { migrations, durable: true });
  const sql: Sql = {
    all: async <Row>(statement: string, ...values: Value[]) =>
      connection.prepared(statement).all(values) as Row[],
    get: async <Row>(statement: string, ...values: Value[]) =>
      connection.prepared(statement).get(values) as Row | undefined,
    run: async (statement, ...values) => void connection.prepared(statement).run(values),
  };
  return {
    get: (statement, ...values) => connection.read(() => sql.get(statement, ...values)),
    run: (statement, ...values) => connection.write(() => sql.run(statement, ...values), { flush: false }),
    read: (work) => connection.read(() => work(sql)),
    write: (_workspace, work) => connection.write(() => work(sql)),
    close: () => connection.close(),
  };
}
