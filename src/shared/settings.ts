import { z } from 'zod';

export const settingsSchema = z.object({
  /** Null for `Albumen` in Pictures. `ALBUMEN_LIBRARY` overrides it. */
  library: z.string().min(1).nullable(),
  /** A preview's longer side, in pixels. */
  previewEdge: z.int().min(640).max(4096),
  /** Whether PNG and WebP files make way for previews. */
  freeScreenshots: z.boolean(),
  /** With `twin`, a raw file whose JPEG twin stays leaves nothing, and any other leaves a preview. */
  freeRaws: z.enum(['off', 'preview', 'twin']),
  /** What newly linked albums start with. */
  keepDays: z.int().min(0).max(36_500),
  theme: z.enum(['system', 'light', 'dark']),
  /** Folders used as phones. */
  folders: z.array(z.string().min(1)),
  /** Copies what is new as soon as a phone with linked albums is ready. */
  backUpOnConnect: z.boolean(),
  /** Closing the window leaves Albumen in the tray. */
  keepRunning: z.boolean(),
  notifications: z.boolean(),
  /** Days between checks of a library on this computer for damage; null for never. */
  scrubDays: z.int().min(1).max(3650).nullable(),
  /** One of the second copies that are folders. The home lists any others. */
  secondCopy: z.string().min(1).nullable(),
  /** How many places, the library included, must give an original back whole before it leaves a phone. */
  copiesBeforeFreeing: z.int().min(1).max(9),
  guideSeen: z.boolean(),
  offloadNoticeSeen: z.boolean(),
});

export type Settings = z.infer<typeof settingsSchema>;

export const DEFAULT_SETTINGS: Settings = {
  library: null,
  previewEdge: 2048,
  freeScreenshots: false,
  freeRaws: 'off',
  keepDays: 30,
  theme: 'system',
  folders: [],
  backUpOnConnect: false,
  keepRunning: false,
  notifications: true,
  scrubDays: 30,
  secondCopy: null,
  copiesBeforeFreeing: 1,
  guideSeen: false,
  offloadNoticeSeen: false,
};
