import { once } from 'node:events';
import { connect } from 'node:net';
import { BLOCK_SIZE } from '../../src/store/core/objects.ts';
import { sha256 } from './files.ts';

const BLOCK = Buffer.alloc(BLOCK_SIZE, 'stalled');
const BLOCK_PATH = `/api/blocks/${sha256(BLOCK)}`;

/** A connection that says nothing by itself. `closed` resolves when it is gone. */
export function openConnection(url: string) {
  const { hostname, port } = new URL(url);
  const socket = connect(Number(port), hostname).on('error', () => {});
  return {
    socket,
    closed: new Promise<'closed'>((resolve) => socket.once('close', () => resolve('closed'))),
  };
}

export function requestHead(token: string, line: string, ...headers: string[]) {
  return [`${line} HTTP/1.1`, 'host: albumen', `authorization: Bearer ${token}`, ...headers, '', ''].join(
    '\r\n',
  );
}

/** Sends a request's head and `sent` of its body. `outcome` is the answer's status, or `closed`. */
export function partialRequest(url: string, head: string, sent: Uint8Array | string = '') {
  const { socket, closed } = openConnection(url);
  socket.write(head);
  const taken = new Promise((resolve) => socket.write(sent, resolve));
  const answer = new Promise<string>((resolve) => socket.once('data', (bytes) => resolve(String(bytes))));
  const outcome = Promise.race([answer.then((text) => Number(text.split(' ')[1])), closed]);
  return { socket, closed, taken, answer, outcome };
}

/** The upload of a block, one byte short until `finish`. */
export function stalledUpload(url: string, token: string) {
  const headers = ['content-type: application/octet-stream', `content-length: ${BLOCK_SIZE}`];
  const upload = partialRequest(
    url,
    requestHead(token, `PUT ${BLOCK_PATH}`, ...headers),
    BLOCK.subarray(0, -1),
  );
  return { ...upload, finish: () => upload.socket.write(BLOCK.subarray(-1)) };
}

/** A download that is never read. `begun` resolves when its first bytes have come. */
export function stalledDownload(url: string, token: string, versionId: string) {
  const { socket } = openConnection(url);
  socket.write(requestHead(token, `GET /api/versions/${versionId}/content`));
  return { socket, begun: once(socket, 'readable').catch(() => {}) };
}
