import { createRequire } from 'node:module';
import { constants } from 'node:os';

const ADDON = /\/sharp-(linux-[a-z0-9]+)-[^/]+\.node$/;

/**
 * Electron on Linux loads the system's GLib, and libvips has its own. Left alone, sharp's addon hands libvips's
 * objects to the system's, which leaks them or crashes. Call this before sharp is imported.
 */
export function bindSharpToItsOwnGlib(): void {
  const { dlopen } = process;
  process.dlopen = (module: object, file: string, ...flags: [number?]): void => {
    const platform = ADDON.exec(file)?.[1];
    if (platform) {
      loadLibvips(dlopen, createRequire(file).resolve(`@img/sharp-libvips-${platform}/binary`));
      dlopen(module, file, constants.dlopen.RTLD_LAZY | constants.dlopen.RTLD_DEEPBIND);
    } else dlopen(module, file, ...flags);
  };
}

/** Before the addon: bound deeply along with it, libvips would mix the C library's allocator with Electron's. */
function loadLibvips(dlopen: typeof process.dlopen, file: string): void {
  try {
    dlopen({ exports: {} }, file);
  } catch (error) {
    // Node complains that it is no addon, but it stays loaded.
    if (!String(error).includes('did not self-register')) throw error;
  }
}
