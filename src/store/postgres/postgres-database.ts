import pg from 'pg';
import { codeOf } from '../../common/system-errors.ts';
import { AlbumenError, explain } from '../../shared/errors.ts';
import type { Database, Sql, Value } from '../sql/database.ts';
import { migrate } from './migrate.ts';

const CONNECTIONS = 16;
const DISK_FULL = '53100';
/** The isolation level is given, since a database may have another default. */
const BEGIN_WRITE = 'begin isolation level read committed';

// PostgreSQL's text cannot hold NUL, and a file's name may. U+0001 escapes both it and itself.
const escapeText = (text: string): string => text.replaceAll('\x01', '\x01b').replaceAll('\0', '\x01a');
const unescapeText = (text: string): string => text.replaceAll('\x01a', '\0').replaceAll('\x01b', '\x01');

const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, Number);
types.setTypeParser(pg.types.builtins.NUMERIC, Number);
types.setTypeParser(pg.types.builtins.TEXT, unescapeText);

const prepared = new Map<string, { name: string; text: string }>();

function queryOf(statement: string, values: Value[]): pg.QueryConfig {
  let query = prepared.get(statement);
  if (!query) {
    let count = 0;
    query = { name: `albumen${prepared.size}`, text: statement.replaceAll('?', () => `$${++count}`) };
    prepared.set(statement, query);
  }
  return { ...query, values: values.map((value) => (typeof value === 'string' ? escapeText(value) : value)) };
}

/** A commit whose answer was lost may have gone through, which is why this is `transient`. */
function failed(cause: unknown): never {
  if (codeOf(cause) === DISK_FULL) {
    throw new AlbumenError('library-full', "The database's disk is full.", 'Make room on it.', { cause });
  }
  const message = `PostgreSQL cannot be used (${explain(cause) || codeOf(cause)}).`;
  throw new AlbumenError('transient', message, 'Check that it is running, and its URL.', { cause });
}

function sqlOn(client: pg.Pool | pg.PoolClient): Sql {
  const all = async <Row>(statement: string, ...values: Value[]): Promise<Row[]> =>
    (await client.query(queryOf(statement, values)).catch(failed)).rows;
  return {
    all,
    get: async <Row>(statement: string, ...values: Value[]) => (await all<Row>(statement, ...values))[0],
    run: async (statement, ...values) => void (await all(statement, ...values)),
  };
}

export async function openPostgresDatabase(url: string): Promise<Database> {
  const pool = new pg.Pool({
    connectionString: url,
    types,
    max: CONNECTIONS,
    keepAlive: true,
    connectionTimeoutMillis: 30_000,
    // A process that hangs must not keep a workspace's write lock.
    idle_in_transaction_session_timeout: 60_000,
  });
  // A connection that breaks says so to its next query, and the pool replaces it.
  pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}));

  async function transaction<T>(begin: string, work: (client: pg.PoolClient) => Promise<T>): Promise<T> {
    const client = await pool.connect().catch(failed);
    let broken: Error | undefined;
    try {
      await client.query(begin).catch(failed);
      const result = await work(client);
      await client.query('commit').catch(failed);
      return result;
    } catch (error) {
      await client.query('rollback').catch((unrolled: Error) => {
        broken = unrolled;
      });
      throw error;
    } finally {
      client.release(broken);
    }
  }

  await transaction(BEGIN_WRITE, migrate).catch(async (error: unknown) => {
    await pool.end();
    if (error instanceof AlbumenError) throw error;
    failed(error);
  });
  return {
    get: sqlOn(pool).get,
    run: sqlOn(pool).run,
    read: (work) =>
      transaction('begin isolation level repeatable read read only', (client) => work(sqlOn(client))),
    write(workspace, work) {
      // The key is a number, and written in so that the lock is taken in the same round trip.
      const turn = workspace === null ? '' : `; select from workspaces where key = ${workspace} for update`;
      return transaction(BEGIN_WRITE + turn, (client) => work(sqlOn(client)));
    },
    close: () => pool.end(),
  };
}
