import { resolve } from 'node:path';
import { AlbumenError } from '../../../shared/errors.ts';

export function isServer(location: string): boolean {
  return /^https?:\/\//i.test(location);
}

/** One spelling for each folder or server, so that its library and its token are found again. */
export function normaliseLocation(location: string, what = 'A library'): string {
  if (isServer(location)) return serverUrl(location);
  const scheme = /^[a-z][a-z\d+.-]+:\/\//i.exec(location);
  if (scheme) {
    const advice = 'Mount the share and give its folder, or give a server’s http:// or https:// address.';
    throw new AlbumenError('misuse', `${what} cannot be at an address that begins ${scheme[0]}`, advice);
  }
  if (/^~([/\\]|$)/.test(location)) {
    throw new AlbumenError(
      'misuse',
      `The ~ in ${location} was not expanded.`,
      'Give the folder’s full path.',
    );
  }
  return resolve(location);
}

/** A refusal never repeats the address, which may hold a password. */
export function serverUrl(typed: string): string {
  const url = isServer(typed.trim()) ? URL.parse(typed.trim()) : null;
  if (!url) {
    throw new AlbumenError(
      'misuse',
      'That is not a server’s address.',
      'It begins with https:// or http://, as in https://photos.example.org or http://nas:2283.',
    );
  }
  if (url.username || url.password) {
    throw new AlbumenError(
      'misuse',
      'A server’s address cannot hold a user name or a password.',
      'Leave them out: the token is all that Albumen needs.',
    );
  }
  return url.origin + url.pathname.replace(/\/+$/, '');
}
