import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { generateSQLiteDrizzleJson, generateSQLiteMigration } from 'drizzle-kit/api';
import { expect, test } from 'vitest';
import { packagePath } from '../../src/common/package-path.ts';
import * as albums from '../../src/server/albums/schema.ts';
import * as sqlite from '../../src/server/sqlite/schema.ts';

test.for(Object.entries({ sqlite, albums }))(
  'the migrations of %s are up to date with its schema',
  async ([name, schema]) => {
    const meta = packagePath('src', 'server', name, 'migrations', 'meta');
    const newest = readdirSync(meta)
      .filter((file) => file.endsWith('_snapshot.json'))
      .sort()
      .at(-1);
    const migrated = JSON.parse(readFileSync(join(meta, newest), 'utf8'));
    expect(await generateSQLiteMigration(migrated, await generateSQLiteDrizzleJson({ ...schema }))).toEqual(
      [],
    );
  },
);
