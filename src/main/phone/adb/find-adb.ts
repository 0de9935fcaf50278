import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';

/** On PATH, or where the SDK or Homebrew put it. Not by `which`: on Windows it tries the working folder. */
export function findAdb(env: NodeJS.ProcessEnv): string | undefined {
  const home = env.HOME ?? homedir();
  const sdks = [
    env.ANDROID_HOME,
    env.ANDROID_SDK_ROOT,
    join(home, 'Android/Sdk'),
    join(home, 'Library/Android/sdk'),
    env.LOCALAPPDATA && join(env.LOCALAPPDATA, 'Android/Sdk'),
  ];
  const folders = [
    ...(env.PATH ?? env.Path ?? '').split(delimiter),
    ...sdks.flatMap((sdk) => (sdk ? join(sdk, 'platform-tools') : [])),
    ...(process.platform === 'darwin' ? ['/opt/homebrew/bin', '/usr/local/bin'] : []),
  ];
  return folders
    .filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, process.platform === 'win32' ? 'adb.exe' : 'adb'))
    .find((file) => existsSync(file));
}
