import { defineConfig } from 'drizzle-kit';

export default defineConfig({
  dialect: 'sqlite',
  schema: 'src/store/archive/schema.ts',
  out: 'src/store/archive/migrations',
});
