/** More bytes than this are worth a flush and a transaction by themselves. */
const FULL = 8_000_000;

/**
 * Holds back files that arrive one by one, so that they go on together. Every later step then serves many
 * at once: one message to the metadata reader, one transaction in each database, one flush of the log.
 */
export class Convoy {
  #onTheWay = 0;
  #waiting = { count: 0, bytes: 0, departure: Promise.withResolvers<void>() };

  /** Resolves as `arrival` does, once enough others have come. A failure does not wait. */
  async join<T>(size: number, arrival: Promise<T>): Promise<T> {
    this.#onTheWay++;
    let departure: Promise<void>;
    try {
      await arrival;
      this.#waiting.count++;
      this.#waiting.bytes += size;
      departure = this.#waiting.departure.promise;
    } finally {
      this.#onTheWay--;
      this.#leaveIfReady();
    }
    await departure;
    return arrival;
  }

  /** Half are left on the way, which keeps the cable busy meanwhile. */
  #leaveIfReady(): void {
    const { count, bytes, departure } = this.#waiting;
    if (count < this.#onTheWay && bytes < FULL) return;
    this.#waiting = { count: 0, bytes: 0, departure: Promise.withResolvers() };
    departure.resolve();
  }
}
