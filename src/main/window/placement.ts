import { readFileSync, writeFileSync } from 'node:fs';
import { type BrowserWindow, type Rectangle, screen } from 'electron';

interface Placement extends Partial<Rectangle> {
  maximized: boolean;
}

const FIRST: Placement = { width: 1240, height: 820, maximized: false };

/** Where the window last was, moved and shrunk to fit a display that is still there. */
export function rememberedPlacement(file: string): Placement {
  try {
    const saved: Required<Placement> = JSON.parse(readFileSync(file, 'utf8'));
    // Electron throws unless it is given a rectangle.
    const area = screen.getDisplayMatching(saved).workArea;
    const width = Math.min(saved.width, area.width);
    const height = Math.min(saved.height, area.height);
    const x = Math.max(area.x, Math.min(saved.x, area.x + area.width - width));
    const y = Math.max(area.y, Math.min(saved.y, area.y + area.height - height));
    return { x, y, width, height, maximized: saved.maximized === true };
  } catch {
    return FIRST;
  }
}

export function rememberPlacement(file: string, window: BrowserWindow): void {
  try {
    writeFileSync(file, JSON.stringify({ ...window.getNormalBounds(), maximized: window.isMaximized() }));
  } catch {
    // A full disk must not keep the window from closing.
  }
}
