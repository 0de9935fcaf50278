import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import type { Payload } from './http.ts';

export interface FilePart {
  name: string;
  path: string;
  size: number;
}

/**
 * A form of known length that streams its file. The fields come first, where Immich looks for them. Not
 * `FormData`, which turns each line break in a field into CRLF, and so would change a file's name.
 */
export function multipart(fields: Record<string, string>, file: FilePart, sidecar?: string): Payload {
  const boundary = `albumen-${randomUUID()}`;
  const start = (field: string): string => `--${boundary}\r\nContent-Disposition: form-data; name="${field}"`;
  const head = Buffer.from(
    [
      // Before `filename`, which Immich takes for the name of every file that follows it.
      sidecar ? `${start('sidecarData')}; filename="sidecar.xmp"\r\n\r\n${sidecar}\r\n` : '',
      ...Object.entries(fields).map(([field, value]) => `${start(field)}\r\n\r\n${value}\r\n`),
      `${start('assetData')}; filename="${file.name.replace(/["\\\p{Cc}]/gu, '_')}"\r\n`,
      'Content-Type: application/octet-stream\r\n\r\n',
    ].join(''),
  );
  const tail = Buffer.from(`\r\n--${boundary}--\r\n`);
  async function* bytes(): AsyncIterable<Uint8Array> {
    yield head;
    yield* createReadStream(file.path);
    yield tail;
  }
  const length = head.length + file.size + tail.length;
  return { type: `multipart/form-data; boundary=${boundary}`, length, bytes: bytes() };
}
