/** What only Electron's main thread can do. */
export interface Desktop {
  /** Undefined if the person cancels. */
  chooseFolder(title: string): Promise<string | undefined>;
  showInFolder(path: string): Promise<void>;
}
