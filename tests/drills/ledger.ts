import sharp from 'sharp';
import { sha256 } from '../support/files.ts';
import type { Evidence, FoundFile } from './evidence.ts';

interface Item {
  /** The hash of each content it has had, the latest last. */
  contents: string[];
  mtime: number;
  onPhone: boolean;
}

const itemName = (fileName: string) => fileName.replace(/\.mp4\.jpg$/, '.mp4');

const visible = (files: FoundFile[]) => files.filter(({ name }) => !name.startsWith('.'));

/** What the person has shot and edited, to hold the evidence against. */
export class Ledger {
  readonly #items = new Map<string, Item>();
  readonly #everStored = new Set<string>();
  readonly #decoded = new Set<string>();

  /** Notes a new file, or an edit. One that is not `onPhone` is another phone's. */
  note(name: string, bytes: Uint8Array, mtime: number, onPhone = true) {
    const contents = [...(this.#items.get(name)?.contents ?? []), sha256(bytes)];
    this.#items.set(name, { contents, mtime, onPhone });
  }

  /** What is lost or wrong. None of it is allowed at any moment. */
  async losses(evidence: Evidence): Promise<string[]> {
    return [...this.#libraryLosses(evidence), ...(await Array.fromAsync(this.#phoneLosses(evidence)))];
  }

  /** What a finished run should not have left. With `freed`, every JPEG and video must be a preview. */
  leftovers({ phone, versions, browsable }: Evidence, freed: boolean): string[] {
    const expected = { phone: [], library: [], Albums: [] };
    for (const [name, { contents }] of this.#items) {
      const swapped = freed && /\.(jpg|mp4)$/.test(name);
      const latest = contents.at(-1);
      expected.phone.push(swapped ? `${name.replace(/\.mp4$/, '.mp4.jpg')} preview` : `${name} ${latest}`);
      expected.library.push(
        `${name} ${latest} current, pinned ${Number(swapped)}`,
        ...contents.slice(0, -1).map((earlier) => `${name} ${earlier} trashed, pinned 0`),
      );
      expected.Albums.push(`${name} ${latest}`);
    }
    const found = {
      phone: phone.map((file) => `${file.name} ${this.#decoded.has(file.sha256) ? 'preview' : file.sha256}`),
      library: versions.map((v) => `${v.name} ${v.sha256} ${v.state}, pinned ${v.previews.length}`),
      Albums: browsable.map((file) => `${file.name} ${file.sha256}`),
    };
    const without = (lines, others) => [...new Set(lines).difference(new Set(others))];
    return Object.keys(found).flatMap((place) => [
      ...without(expected[place], found[place]).map((line) => `${place} lacks ${line}`),
      ...without(found[place], expected[place]).map((line) => `${place} has a stray ${line}`),
    ]);
  }

  *#libraryLosses({ versions, browsable }: Evidence) {
    const recorded = new Set<string>();
    for (const { name, state, sha256, stored } of versions) {
      const contents = this.#items.get(name)?.contents ?? [];
      const superseded = versions.some((other) => other.name === name && other.state === 'current');
      if (!contents.includes(sha256)) yield `The library has a version of ${name} that is no original.`;
      if (recorded.has(sha256)) yield `The library has ${name} twice.`;
      if (stored !== sha256) yield `The library's bytes of ${name} are missing or altered.`;
      if (state !== 'current' && !superseded) yield `${name} is no longer live.`;
      recorded.add(sha256);
      this.#everStored.add(sha256);
    }
    for (const lost of this.#everStored.difference(recorded)) yield `The library no longer has ${lost}.`;
    for (const { name, sha256 } of visible(browsable))
      if (!recorded.has(sha256)) yield `${name} under Albums is not a whole original.`;
  }

  async *#phoneLosses({ phone, versions }: Evidence) {
    const present = new Set<string>();
    for (const file of visible(phone)) {
      const item = this.#items.get(itemName(file.name));
      if (!item) {
        yield `The phone has an unknown ${file.name}.`;
        continue;
      }
      present.add(itemName(file.name));
      item.onPhone = true;
      if (file.mtime !== item.mtime) yield `${file.name} has lost its mtime.`;
      const original = item.contents.at(-1);
      if (file.sha256 === original) continue;
      if (!(await this.#isPreview(file, original)))
        yield `${file.name} is neither its original nor a whole preview.`;
      const kept = versions.find(({ stored, state }) => stored === original && state === 'current');
      // A power cut can bring a removed poster back beside its restored video, which needs no pin.
      const needsPin = !visible(phone).some(({ sha256 }) => sha256 === original);
      if (!kept) yield `The original of ${file.name} is lost.`;
      else if (needsPin && !kept.previews.includes(file.sha256))
        yield `The original of ${file.name} is not pinned.`;
    }
    for (const [name, { onPhone }] of this.#items)
      if (onPhone && !present.has(name)) yield `${name} has left the phone.`;
  }

  /** It names its original's hash, and decodes to the last row. */
  async #isPreview({ bytes, sha256 }: FoundFile, original: string) {
    if (!bytes.includes(original)) return false;
    if (
      !this.#decoded.has(sha256) &&
      !(await sharp(bytes)
        .raw()
        .toBuffer()
        .catch(() => null))
    )
      return false;
    this.#decoded.add(sha256);
    return true;
  }
}
