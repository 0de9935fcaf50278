/** The last part of a phone's path. */
export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

let lists: Intl.ListFormat | undefined;

/** `a, b, c and 4 more`, where these are the first of `count` names. */
export function formatNames(names: string[], count = names.length): string {
  const more = count > names.length ? [`${(count - names.length).toLocaleString('en')} more`] : [];
  lists ??= new Intl.ListFormat('en-GB');
  return lists.format([...names, ...more]);
}

/** For each of these folders, the shortest end of its path that no other has. */
export function distinctNames(folders: Iterable<string>): Map<string, string> {
  const names = new Map<string, string>();
  let pending = [...new Set(folders)];
  for (let depth = 1; pending.length > 0; depth++) {
    const byEnd = Map.groupBy(pending, (path) => path.split('/').slice(-depth).join('/'));
    for (const [end, paths] of byEnd) {
      for (const path of paths) if (paths.length === 1 || path === end) names.set(path, end);
    }
    pending = pending.filter((path) => !names.has(path));
  }
  return names;
}
