export type Value = string | number | null;

/** Runs statements that SQLite and PostgreSQL both understand, with `?` for each value. */
export interface Sql {
  all<Row>(statement: string, ...values: Value[]): Promise<Row[]>;
  /** For a statement that gives at most one row. */
  get<Row>(statement: string, ...values: Value[]): Promise<Row | undefined>;
  run(statement: string, ...values: Value[]): Promise<void>;
}

/** `work` awaits nothing but its statements. */
export interface Database {
  /** One statement that only reads. */
  get: Sql['get'];
  /** One statement that takes no workspace's write lock, and that a power cut may undo. */
  run: Sql['run'];
  /** Reads from one snapshot. */
  read<T>(work: (sql: Sql) => Promise<T>): Promise<T>;
  /**
   * All or nothing, and durable by the time it resolves. Writes to the workspace with this key take turns
   * across every process, and each sees all that came before.
   */
  write<T>(workspace: number | null, work: (sql: Sql) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}
