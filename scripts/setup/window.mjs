import { run } from './child.mjs';
import { supplyDisplay } from './display.mjs';
import { supplyElectron } from './electron.mjs';
import { isRoot, root } from './system.mjs';

/** The desktop packages run the launcher on their own Electron, as Node. */
const isPackaged = root.includes('app.asar');

/** Opens the built app, and resolves with how it ended. */
export async function openWindow(env = {}) {
  const [electron, ...args] = isPackaged ? [process.execPath] : [supplyElectron(), root];
  await supplyDisplay();
  // Chromium refuses to start its sandbox as root.
  if (isRoot) args.push('--no-sandbox');
  args.push(...(process.env.ALBUMEN_WINDOW_FLAGS?.match(/\S+/g) ?? []));
  return run(electron, args, { ...env, ELECTRON_RUN_AS_NODE: undefined });
}
