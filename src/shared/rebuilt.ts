/** Where a stored file goes whose album and name are lost. */
export const RECOVERED_ALBUM = 'Recovered';

/** What came of rebuilding a library. */
export interface Rebuilt {
  /** Whether the database was lost or damaged. Otherwise it was kept, and only added to. */
  replaced: boolean;
  /** Live photos, now. */
  photos: number;
  /** Stored files that the log did not speak of, and whose album and name `Albums/` had. */
  named: number;
  /** Such files that went to `RECOVERED_ALBUM`. */
  unnamed: number;
  /** Such files that could not be read. */
  failed: { file: string; reason: string }[];
}
