import { hash } from 'node:crypto';
import type { MemoryLibrary } from '../../support/memory-library.ts';
import type { MemoryPhone } from '../../support/memory-phone.ts';
import type { Facts } from './facts.ts';
import type { Permit } from './permit.ts';

/** Checks that no pin ends while its preview is anywhere on its phone, unless a person ended it. */
export class PinWatch {
  readonly #library: MemoryLibrary;
  readonly #phones: MemoryPhone[];
  readonly #facts: Facts;
  #pins = new Map<string, { phoneId: string; previewSha256: string; original: string; trashed: boolean }>();
  /** The uses that made a pin for a preview that was there unpinned. A write that fails may take it back. */
  readonly #tentative = new Map<string, Permit[]>();

  constructor(library: MemoryLibrary, phones: MemoryPhone[], facts: Facts) {
    this.#library = library;
    this.#phones = phones;
    this.#facts = facts;
  }

  accept() {
    this.#pins = new Map();
    for (const { versions } of this.#library.records()) {
      for (const { pins, sha256: original, state } of versions) {
        for (const pin of pins)
          this.#pins.set(`${pin.phoneId} ${pin.previewSha256}`, {
            ...pin,
            original,
            trashed: state === 'trashed',
          });
      }
    }
  }

  inspect(permits: Permit[]) {
    const before = this.#pins;
    this.accept();
    for (const [key, { phoneId, previewSha256 }] of this.#pins) {
      if (before.has(key)) continue;
      const phone = this.#phones.find(({ info }) => info.id === phoneId);
      const wasThere = phone?.files().some(({ sha256 }) => sha256 === previewSha256);
      this.#tentative.set(key, wasThere ? [...permits] : []);
    }
    for (const [key, { phoneId, previewSha256, original, trashed }] of before) {
      if (this.#pins.has(key) || this.#tentative.get(key)?.some((permit) => permits.includes(permit)))
        continue;
      // A newer preview's pin guards the same original.
      if (this.#pins.values().some((pin) => pin.phoneId === phoneId && pin.original === original)) continue;
      const index = this.#phones.findIndex(({ info }) => info.id === phoneId);
      const contents = this.#phones[index].files().map(({ sha256 }) => sha256);
      const isPinned = (digest: string) =>
        [digest, hash('sha256', `retagged ${digest}`)].includes(previewSha256);
      if (!contents.some(isPinned) || contents.includes(original)) continue;
      const excused = ({ decision, phone, raced }: Permit) =>
        raced ||
        (decision === 'forgetPhone' && phone === index) ||
        (decision === 'giveUpLastCopies' && trashed);
      if (!permits.some(excused))
        this.#facts.violate(
          `The pin of ${this.#facts.name(original)} ended, though the phone has its preview.`,
        );
    }
  }

  /** Its pin is all that leads back to a raw file that left nothing. */
  checkFreed(index: number, { path, digest }: { path: string; digest: string }) {
    const { id } = this.#phones[index].info;
    const versions = this.#library.records().flatMap((photo) => photo.versions);
    const pins = versions.flatMap(({ sha256, pins }) => (sha256 === digest ? pins : []));
    if (!pins.some((pin) => pin.phoneId === id && pin.path === path))
      this.#facts.violate(`${path} ${this.#facts.name(digest)} left nothing, and has no pin.`);
  }

  /** After a whole sync: a pin must have gone if nothing on its phone could be its preview or stand in its place. */
  checkEnded(index: number, held: { sha256: string }[]) {
    const { info } = this.#phones[index];
    const files = this.#phones[index].files();
    const pictureOf = (digest: string) => this.#facts.contents.get(digest)?.picture;
    for (const { pins, sha256 } of this.#library.records().flatMap(({ versions }) => versions)) {
      for (const { phoneId, path, previewSha256 } of pins.filter(({ previewSize }) => previewSize > 0)) {
        const hasTrace = files.some(
          (file) =>
            file.path === path ||
            held.some((hold) => hold.sha256 === file.sha256) ||
            [file.sha256, hash('sha256', `retagged ${file.sha256}`)].includes(previewSha256) ||
            pictureOf(file.sha256) === pictureOf(sha256),
        );
        if (phoneId === info.id && !hasTrace)
          this.#facts.violate(`The pin of ${this.#facts.name(sha256)} outlasts its preview.`);
      }
    }
  }
}
