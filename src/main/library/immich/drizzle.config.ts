import { defineConfig } from 'drizzle-kit';

export default defineConfig({
  dialect: 'sqlite',
  schema: 'src/main/library/immich/schema.ts',
  out: 'src/main/library/immich/migrations',
});
