/** The last part of a phone's path. */
export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** `a, b, c and 4 more`, where these are the first of `count` names. */
export function formatNames(names: string[], count = names.length): string {
  const more = count > names.length ? [`${(count - names.length).toLocaleString('en')} more`] : [];
  return new Intl.ListFormat('en-GB').format([...names, ...more]);
}
