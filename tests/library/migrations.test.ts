import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { generateSQLiteDrizzleJson, generateSQLiteMigration } from 'drizzle-kit/api';
import { expect, test } from 'vitest';
import { packagePath } from '../../src/common/package-path.ts';

test.for(['store/sqlite', 'store/albums', 'main/db', 'main/library/immich'])(
  'the migrations of %s are up to date with its schema',
  async (folder) => {
    const schema = await import(packagePath('src', folder, 'schema.ts'));
    const meta = packagePath('src', folder, 'migrations', 'meta');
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
