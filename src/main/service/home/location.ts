import { resolve } from 'node:path';
import { misuse } from '../../../shared/errors.ts';

/** A name or address with a port, or an IPv4 address. A single letter would be a Windows drive. */
const HOST_AND_PORT = /^(([a-z\d][\w.-]+|\[[\da-f:]+\]):\d{2,5}|\d{1,3}(\.\d{1,3}){3})(\/|$)/i;

export function isServer(location: string): boolean {
  return /^https?:\/\//i.test(location);
}

/** One spelling for each folder or server, so that its library and its token are found again. */
export function normaliseLocation(location: string, what = 'A library'): string {
  if (isServer(location)) return serverUrl(location);
  const scheme = /^[a-z][a-z\d+.-]+:\/\//i.exec(location);
  if (scheme) {
    const advice = 'Mount the share and give its folder, or give a server’s http:// or https:// address.';
    throw misuse(`${what} cannot be at an address that begins ${scheme[0]}`, advice);
  }
  if (HOST_AND_PORT.test(location)) {
    const advice = `Add http:// or https:// before it, as in http://${location}. For a folder of that name, add ./ instead.`;
    throw misuse(`${location} looks like a server’s address.`, advice);
  }
  if (/^~([/\\]|$)/.test(location)) {
    throw misuse(`The ~ in ${location} was not expanded.`, 'Give the folder’s full path.');
  }
  return resolve(location);
}

/** A refusal never repeats the address, which may hold a password. */
export function serverUrl(typed: string): string {
  const url = isServer(typed.trim()) ? URL.parse(typed.trim()) : null;
  if (!url) {
    throw misuse(
      'That is not a server’s address.',
      'It begins with https:// or http://, as in https://photos.example.org or http://nas:2283.',
    );
  }
  if (url.username || url.password) {
    throw misuse(
      'A server’s address cannot hold a user name or a password.',
      'Leave them out: the token is all that Albumen needs.',
    );
  }
  return url.origin + url.pathname.replace(/\/+$/, '');
}
