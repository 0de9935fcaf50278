import pg from 'pg';
import { codeOf } from '../../common/system-errors.ts';
import { AlbumenError, causeOf } from '../../shared/errors.ts';
import type { Database, Sql, Value } from '../sql/database.ts';
import { migrate } from './migrate.ts';

const CONNECTIONS = 16;
const DISK_FULL = '53100';
/**
 * A process that hangs must not keep a workspace's write lock. Set in each transaction, since PgBouncer
 * refuses it as a start-up parameter and would pass a session's setting on to other clients.
 */
const IDLE_LIMIT = "set local idle_in_transaction_session_timeout = '60s'";
/** The isolation level is given, since a database may have another default. */
const BEGIN_WRITE = `begin isolation level read committed; ${IDLE_LIMIT}`;
const BEGIN_READ = `begin isolation level repeatable read read only; ${IDLE_LIMIT}`;

// PostgreSQL's text cannot hold NUL, and a file's name may. U+0001 escapes both it and itself.
const escapeText = (text: string): string => text.replaceAll('\x01', '\x01b').replaceAll('\0', '\x01a');
const unescapeText = (text: string): string => text.replaceAll('\x01a', '\0').replaceAll('\x01b', '\x01');

const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, Number);
types.setTypeParser(pg.types.builtins.NUMERIC, Number);
types.setTypeParser(pg.types.builtins.TEXT, unescapeText);

const prepared = new Map<string, { name: string; text: string }>();

function queryOf(statement: string, values: Value[], named: boolean): pg.QueryConfig {
  let query = prepared.get(statement);
  if (!query) {
    let count = 0;
    query = { name: `albumen${prepared.size}`, text: statement.replaceAll('?', () => `$${++count}`) };
    prepared.set(statement, query);
  }
  const escaped = values.map((value) => (typeof value === 'string' ? escapeText(value) : value));
  return named ? { ...query, values: escaped } : { text: query.text, values: escaped };
}

/**
 * A named statement lives in one session, and a pooler may give each transaction another, in which the name is
 * unknown or is another process's statement. A pooler greets its clients with a process id of its own making.
 */
async function isDirect(client: pg.PoolClient): Promise<boolean> {
  const { rows } = await client.query<{ pid: number }>('select pg_backend_pid() as pid');
  return 'processID' in client && client.processID === rows[0]?.pid;
}

/** A commit whose answer was lost may have gone through, which is why this is `transient`. */
function failed(cause: unknown): never {
  if (codeOf(cause) === DISK_FULL) {
    throw new AlbumenError('library-full', "The database's disk is full.", 'Make room on it.', { cause });
  }
  const message = `PostgreSQL cannot be used (${causeOf(cause) || codeOf(cause)}).`;
  throw new AlbumenError('transient', message, 'Check that it is running, and its URL.', { cause });
}

function sqlOn(client: pg.Pool | pg.PoolClient, named: boolean): Sql {
  const all = async <Row>(statement: string, ...values: Value[]): Promise<Row[]> =>
    (await client.query(queryOf(statement, values, named)).catch(failed)).rows;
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

  const direct = await transaction(BEGIN_WRITE, (client) =>
    migrate(client).then(() => isDirect(client)),
  ).catch(async (error: unknown) => {
    await pool.end();
    if (error instanceof AlbumenError) throw error;
    return failed(error);
  });
  return {
    get: sqlOn(pool, direct).get,
    run: sqlOn(pool, direct).run,
    read: (work) => transaction(BEGIN_READ, (client) => work(sqlOn(client, direct))),
    write(workspace, work) {
      // The key is a number, and written in so that the lock is taken in the same round trip.
      const turn = workspace === null ? '' : `; select from workspaces where key = ${workspace} for update`;
      return transaction(BEGIN_WRITE + turn, (client) => work(sqlOn(client, direct)));
    },
    close: () => pool.end(),
  };
}
