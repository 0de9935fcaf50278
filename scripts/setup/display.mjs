import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { tie } from './child.mjs';
import { Missing, onPath, supplyPackages } from './system.mjs';

/** Where there is no display, starts a virtual one that lasts as long as this process. */
export async function supplyDisplay() {
  if (process.platform !== 'linux' || process.env.DISPLAY || process.env.WAYLAND_DISPLAY) return;
  if (!onPath('Xvfb')) supplyPackages('to run without a display', { apt: ['xvfb'] });
  const xvfb = spawn(
    'Xvfb',
    ['-displayfd', '1', '-screen', '0', '1920x1200x24', '-nolisten', 'tcp', '-noreset'],
    {
      stdio: ['ignore', 'pipe', 'ignore'],
      // Out of Ctrl-C's reach, so that the window can close before its display does.
      detached: true,
    },
  );
  tie(xvfb, 'TERM');
  for await (const number of createInterface(xvfb.stdout)) {
    xvfb.stdout.unref();
    xvfb.unref();
    process.env.DISPLAY = `:${number}`;
    console.error(`There is no display, so the window is on a virtual one (Xvfb, DISPLAY=:${number}).`);
    return;
  }
  throw new Missing('There is no display, and Xvfb did not start. Set DISPLAY to a running one.');
}
