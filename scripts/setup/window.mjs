import { run } from './child.mjs';
import { supplyDisplay } from './display.mjs';
import { supplyElectron } from './electron.mjs';
import { isRoot, root } from './system.mjs';

/** Opens the built app, and resolves with how it ended. */
export async function openWindow(env = {}) {
  const electron = supplyElectron();
  await supplyDisplay();
  // Chromium refuses to start its sandbox as root.
  const args = isRoot ? [root, '--no-sandbox'] : [root];
  return run(electron, args, { ...env, ELECTRON_RUN_AS_NODE: undefined });
}
