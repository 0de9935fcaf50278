import { hash } from 'node:crypto';
import { AlbumenError } from '../../../shared/errors.ts';
import { type Page, type Paging, pageOf } from '../../../shared/ipc/call.ts';
import type { Chosen, ListView } from '../../../shared/ipc/decisions.ts';
import { pickRanges } from '../lists.ts';

function digest(value: unknown): string {
  return hash('sha256', JSON.stringify(value), 'base64url');
}

/** A list as the window shows it. Answers pick from it by key, and so only ever get what was seen. */
export class KeyedList<Item> {
  readonly items: readonly Item[];
  readonly #identify: (item: Item) => unknown;

  /** `identify` gives everything about an item that a person's answer rests on. */
  constructor(items: readonly Item[], identify: (item: Item) => unknown) {
    this.items = items;
    this.#identify = identify;
  }

  view(): ListView {
    return { listKey: digest(this.items.map(this.#identify)), count: this.items.length };
  }

  page<Row>(paging: Paging, show: (item: Item) => Row): Page<Row & { key: string }> {
    return pageOf(this.items, paging, (item) => ({ ...show(item), key: this.#keyOf(item) }));
  }

  one(key: string): Item {
    return this.items.find((item) => this.#keyOf(item) === key) ?? outOfDate();
  }

  /** In the list's order, each once. */
  pick(chosen: Chosen): Item[] {
    if ('key' in chosen) return [this.one(chosen.key)];
    if (chosen.listKey !== this.view().listKey) outOfDate();
    return pickRanges(this.items, chosen.ranges);
  }

  #keyOf(item: Item): string {
    return digest(this.#identify(item));
  }
}

function outOfDate(): never {
  throw new AlbumenError(
    'stale',
    'This has changed since it was shown.',
    'Nothing was done. Have another look, then choose again.',
  );
}
