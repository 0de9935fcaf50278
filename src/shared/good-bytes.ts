/** Where a version's own bytes were found. */
export interface Source {
  /** `library` is another version with the same content. `albums` includes `Set aside/`. */
  kind: 'library' | 'albums' | 'archive' | 'copy' | 'phone';
  /** The file's path, or the second copy's folder or URL. */
  location: string;
  phoneName?: string;
}

/** A place that may hold the bytes, and could not be looked at. */
export interface Unreached {
  kind: Exclude<Source['kind'], 'library'>;
  /** The phone's name, or a folder or a URL. */
  name: string;
}
