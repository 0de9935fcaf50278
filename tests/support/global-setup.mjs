import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Provides a folder that lasts for the whole run, and has every Node that a test starts share compiled code. */
export default function setup(project) {
  const scratch = mkdtempSync(join(tmpdir(), 'albumen-tests-'));
  project.provide('scratch', scratch);
  process.env.NODE_COMPILE_CACHE ??= join(project.config.root, 'node_modules', '.cache', 'tests');
  // Never the phones and cameras of whoever runs the tests.
  process.env.ALBUMEN_USB = 'off';
  return () => rmSync(scratch, { recursive: true, force: true });
}
