/** Where a second copy is: on a disk of this computer, on an Albumen server, or in an S3 bucket. */
export const COPY_KINDS = ['folder', 'server', 'bucket'] as const;

export type CopyKind = (typeof COPY_KINDS)[number];

/** The kind of second copy that a path or a URL names. */
export function copyKindOf(location: string): CopyKind {
  if (/^s3:\/\//i.test(location)) return 'bucket';
  return /^https?:\/\//i.test(location) ? 'server' : 'folder';
}
