/** Gives `low` where `high` is below it, as for the last position in an empty list. */
export function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(high, value));
}
