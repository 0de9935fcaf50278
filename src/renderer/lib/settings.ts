import { createContext, use } from 'react';
import type { Settings } from '../../shared/settings.ts';

/** The shell shows no screen until it has the settings. */
export const SettingsContext = createContext<Settings | null>(null);

export function useSettings(): Settings {
  return use(SettingsContext) as Settings;
}
