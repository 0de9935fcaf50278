import { BrowserWindow, dialog, type OpenDialogOptions } from 'electron';

/** Undefined if the person cancels. */
export async function chooseFolder(title: string): Promise<string | undefined> {
  const [window] = BrowserWindow.getAllWindows();
  if (!window) return undefined;
  const options: OpenDialogOptions = { title, properties: ['openDirectory', 'createDirectory'] };
  return (await dialog.showOpenDialog(window, options)).filePaths[0];
}
