// Errors from the system, the network and SQLite, in plain words.

type Words = [cause: string, advice: string];

const CHECK_DISK = 'Check that its disk is connected, and try again.';
const CHECK_RIGHTS = 'Check that you may read and write there, and try again.';
const CHECK_NETWORK = 'Check the address and your network, and try again.';
const OTHER_PLACE = 'Move that out of the way, or choose another place.';

/** SQLite's extended codes begin with their primary code. */
const WORDS: [code: RegExp, ...Words][] = [
  [/^ENOENT$/, 'it is not there', CHECK_DISK],
  [/^ENOTDIR$/, 'there is a file where a folder should be', OTHER_PLACE],
  [/^EISDIR$/, 'there is a folder where a file should be', OTHER_PLACE],
  [/^(EEXIST|ENOTEMPTY)$/, 'something else already has that name', OTHER_PLACE],
  [/^(EACCES|EPERM|SQLITE_PERM)/, 'permission was denied', CHECK_RIGHTS],
  [/^(EROFS|SQLITE_READONLY)/, 'the disk is read-only', CHECK_RIGHTS],
  [/^(ENOSPC|EDQUOT|SQLITE_FULL)/, 'the disk is full', 'Make room on it, and try again.'],
  [/^EFBIG$/, 'the file is too large for the disk', 'Use a disk that takes larger files.'],
  [/^ENAMETOOLONG$/, 'the name is too long for the disk', 'Use a shorter one.'],
  [/^ELOOP$/, 'its links lead in a circle', OTHER_PLACE],
  [/^(EIO$|SQLITE_IOERR)/, 'the disk reported a fault', CHECK_DISK],
  [/^(ENODEV|ENXIO|ESTALE|ENOTCONN)$/, 'its disk or share is no longer connected', CHECK_DISK],
  [/^(EBUSY|SQLITE_BUSY|SQLITE_LOCKED)/, 'another program is using it', 'Close that, and try again.'],
  [/^(EMFILE|ENFILE)$/, 'too many files are open', 'Close some programs, and try again.'],
  [/^ENOMEM$/, 'the computer is out of memory', 'Close some programs, and try again.'],
  [/^SQLITE_CANTOPEN/, 'the database cannot be opened', CHECK_RIGHTS],
  [/^SQLITE_(CORRUPT|NOTADB)/, 'the database is damaged', 'Close Albumen and start it again.'],
  [/^ECONNREFUSED$/, 'nothing answers at that address', CHECK_NETWORK],
  [/^(ENOTFOUND|EAI_AGAIN|EAI_FAIL)$/, 'no computer of that name was found', CHECK_NETWORK],
  [/^(EHOSTUNREACH|EHOSTDOWN|ENETUNREACH|ENETDOWN)$/, 'the network does not lead there', CHECK_NETWORK],
  [/^ETIMEDOUT$/, 'no answer came in time', CHECK_NETWORK],
  [/^(ECONNRESET|ECONNABORTED|EPIPE)$/, 'the connection broke', 'Try again.'],
  [/^EADDRINUSE$/, 'another program is using that port', 'Close that, or choose another port.'],
  [/^EADDRNOTAVAIL$/, 'this computer does not have that address', 'Choose another.'],
];

/** Undefined for an error of any other origin. */
export function systemWords(error: unknown): Words | undefined {
  if (!(error instanceof Error && 'code' in error)) return undefined;
  const known = WORDS.find(([code]) => code.test(String(error.code)));
  if (known) return [known[1], known[2]];
  // Node writes "CODE: description, syscall 'path'".
  const description = /^E[A-Z]+: ([^,]+)/.exec(error.message)?.[1];
  return description === undefined ? undefined : [description, 'Try again.'];
}
