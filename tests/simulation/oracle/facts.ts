import { hash } from 'node:crypto';

// The oracle imports nothing from src/. It looks at raw bytes and records, and knows what people did.

export interface Content {
  text: string;
  picture: string | undefined;
  detail: number;
  /** 0 for a picture as it was taken. */
  edit: number;
  /** The original that its stamp names. */
  stampedAs: string | undefined;
}

const digests = new WeakMap<Uint8Array, string>();

export function sha256(bytes: Uint8Array) {
  const digest = digests.get(bytes) ?? hash('sha256', bytes);
  digests.set(bytes, digest);
  return digest;
}

/** Every content that has ever existed, and what has gone wrong so far. */
export class Facts {
  readonly contents = new Map<string, Content>();
  /** Exact previews, each with its original. */
  readonly previews = new Map<string, string>();
  readonly violations: string[] = [];

  add(bytes: Uint8Array) {
    const digest = sha256(bytes);
    if (this.contents.has(digest)) return digest;
    const text = Buffer.from(bytes).toString();
    this.contents.set(digest, {
      text,
      picture: /picture=(\d+)/.exec(text)?.[1],
      detail: Number(/detail=(\d+)/.exec(text)?.[1]),
      edit: Number(/edit=(\d+)/.exec(text)?.[1] ?? 0),
      stampedAs: /^stamp=.*"hash":"(\w+)"/.exec(text)?.[1],
    });
    return digest;
  }

  addPreview(bytes: Uint8Array, original: string) {
    this.previews.set(this.add(bytes), original);
  }

  /** Whether it is an exact preview with a rating added. */
  isRated(digest: string) {
    const [, preview] = /^(.*)\nrating=\d+$/s.exec(this.contents.get(digest)?.text ?? '') ?? [];
    return preview !== undefined && this.previews.has(hash('sha256', preview));
  }

  isLesser(digest: string, than: string) {
    const [one, other] = [this.contents.get(digest), this.contents.get(than)];
    return !!one && !!other && one.picture === other.picture && one.detail < other.detail;
  }

  isUnrelated(digest: string, to: string) {
    const [one, other] = [this.contents.get(digest), this.contents.get(to)];
    return !!one && !!other && one.picture !== other.picture;
  }

  name(digest: string) {
    const content = this.contents.get(digest);
    if (!content) return '[unknown bytes]';
    const { edit } = content;
    const kind = this.previews.has(digest)
      ? 'preview of '
      : content.stampedAs
        ? 'stamped '
        : content.detail < 2000
          ? 'small '
          : '';
    return `[${kind}#${content.picture}${edit ? ` edit ${edit}` : ''}]`;
  }

  violate(what: string) {
    this.violations.push(what);
  }
}
