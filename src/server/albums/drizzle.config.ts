import { defineConfig } from 'drizzle-kit';

export default defineConfig({
  dialect: 'sqlite',
  schema: 'src/server/albums/schema.ts',
  out: 'src/server/albums/migrations',
});
