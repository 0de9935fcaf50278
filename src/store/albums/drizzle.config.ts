import { defineConfig } from 'drizzle-kit';

export default defineConfig({
  dialect: 'sqlite',
  schema: 'src/store/albums/schema.ts',
  out: 'src/store/albums/migrations',
});
