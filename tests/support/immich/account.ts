import { hash } from 'node:crypto';

/** What a test needs of a server beyond its API. */
export interface Backstage {
  /** Resolves once the background jobs that read metadata, move files and purge have ended. */
  settle(): Promise<void>;
  setQuota(bytes: number): Promise<void>;
  turnOnStorageTemplate(): Promise<void>;
  addExternal(name: string, bytes: Uint8Array): Promise<void>;
  /** That many small files, in no album, which all have one capture time. */
  addBurst(count: number): Promise<void>;
  /** Null removes the asset's file. */
  rewrite(id: string, change: (bytes: Buffer) => Uint8Array | null): Promise<void>;
  /** The bytes of each asset that has its file. */
  files(): Promise<Buffer[]>;
  /** Resolves with a way to go back to the assets as they are now. */
  backUp(): Promise<() => Promise<void>>;
  /** The ids of what the timeline shows. */
  timeline(): Promise<string[]>;
}

// biome-ignore lint/suspicious/noExplicitAny: tests read whichever fields their route has
type Json = any;

export type Client = ReturnType<typeof clientOf>;

/** Immich's API, as the person or another app would call it. */
export function clientOf(url: string, headers: Record<string, string>) {
  async function call(method: string, path: string, body?: unknown): Promise<Json> {
    const isJson = body !== undefined && !(body instanceof FormData);
    const response = await fetch(`${url}/api${path}`, {
      method,
      headers: { ...headers, ...(isJson && { 'content-type': 'application/json' }) },
      body: isJson ? JSON.stringify(body) : (body as FormData),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`);
    return text ? JSON.parse(text) : undefined;
  }

  const asset = (id: string) => call('GET', `/assets/${id}`);

  /** Null if the account has no such content. */
  async function idOf(bytes: Uint8Array | string): Promise<string | null> {
    const assets = [{ id: 'file', checksum: hash('sha1', bytes) }];
    return (await call('POST', '/assets/bulk-upload-check', { assets })).results[0].assetId ?? null;
  }

  return {
    call,
    asset,
    idOf,
    holding: async (bytes: Uint8Array | string) => asset(await idOf(bytes)),
    albumsOf: async (id: string) =>
      (await call('GET', `/albums?assetId=${id}`)).map(({ albumName }) => albumName).sort(),
    update: (id: string, fields: object) => call('PUT', `/assets/${id}`, fields),
    trash: (id: string) => call('DELETE', '/assets', { ids: [id] }),
    setVisibility: (id: string, visibility: string) => call('PUT', '/assets', { ids: [id], visibility }),
    async upload(name: string, bytes: Uint8Array | string, time = '2020-01-01T12:00:00Z'): Promise<string> {
      const form = new FormData();
      const fields = { deviceId: 'app', deviceAssetId: name, fileCreatedAt: time, fileModifiedAt: time };
      for (const [field, value] of Object.entries(fields)) form.set(field, value);
      form.set('assetData', new Blob([Buffer.from(bytes)]), name);
      return (await call('POST', '/assets', form)).id;
    },
  };
}
