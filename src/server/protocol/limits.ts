import { PAGE_SIZE } from '../../store/core/feed.ts';
import { BLOCK_SIZE } from '../../store/core/objects.ts';

/** Goes up when a client of the one before would go wrong. */
export const PROTOCOL = 1;

export const TOKEN_PREFIX = 'alb_';

/** A commit as one line of JSON, followed by the bytes of a file of one block. */
export const COMMIT_WITH_BYTES = 'application/vnd.albumen.commit';

export const LIMITS = {
  blockBytes: BLOCK_SIZE,
  fileBytes: 256 * 1024 ** 3,
  /** Room for a block, or for the list of the largest file's blocks. */
  bodyBytes: 5 * 1024 ** 2,
  /** Of a name, an album or a path, in UTF-16 units. */
  nameLength: 4096,
  idLength: 200,
  pagePhotos: PAGE_SIZE,
  /** Block hashes or version ids in one request. */
  listLength: 1000,
  /** For each address. */
  failedSignInsPerMinute: 20,
} as const;
