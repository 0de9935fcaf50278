import { registerHooks } from 'node:module';
import { isMainThread } from 'node:worker_threads';
import { serve } from './workers/serve.ts';

export type ReadingTasks = typeof import('./read/tasks.ts');
export type DecodingTasks = typeof import('./decode/tasks.ts');

/**
 * sharp's native build leaks inside Electron on Linux, whose own glib it clashes with.
 * sharp takes its WebAssembly build only when it cannot resolve the native one.
 */
function hideNativeSharp(): void {
  registerHooks({
    resolve(specifier, context, next) {
      if (/^@img\/sharp-(?!wasm32).*\/sharp\.node$/.test(specifier))
        throw new Error(`${specifier} is not used`);
      return next(specifier, context);
    },
  });
}

if (isMainThread && process.versions.electron) hideNativeSharp();
serve(await (isMainThread ? import('./decode/tasks.ts') : import('./read/tasks.ts')));
