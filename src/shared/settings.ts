import { z } from 'zod';

export const settingsSchema = z.object({
  /** Null for `Albumen` in Pictures. `ALBUMEN_LIBRARY` overrides it. */
  library: z.string().min(1).nullable(),
  /** A preview's longer side, in pixels. */
  previewEdge: z.int().min(640).max(4096),
  /** What newly linked albums start with. */
  keepDays: z.int().min(0).max(36_500),
  theme: z.enum(['system', 'light', 'dark']),
  /** Folders used as phones. */
  folders: z.array(z.string().min(1)),
  guideSeen: z.boolean(),
  offloadNoticeSeen: z.boolean(),
});

export type Settings = z.infer<typeof settingsSchema>;

export const DEFAULT_SETTINGS: Settings = {
  library: null,
  previewEdge: 2048,
  keepDays: 30,
  theme: 'system',
  folders: [],
  guideSeen: false,
  offloadNoticeSeen: false,
};
