/** Without case or accents. */
export function plain(text: string): string {
  return text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();
}

/** The words of a search, to be looked for in `plain` text. */
export function searchWords(search: string): string[] {
  return plain(search).split(/\s+/).filter(Boolean);
}
