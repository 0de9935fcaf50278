/** A screen that a menu, the tray or a notification leads to. */
export type Destination =
  | { screen: 'home' | 'photos' | 'connect' | 'activity' | 'settings' }
  | { screen: 'phone'; phoneId: string }
  | { screen: 'run'; runId: string }
  | { screen: 'decisions'; page: 'replacements' | 'conflicts' | 'quarantine' | 'trash' };
