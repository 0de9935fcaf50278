const SIZE = /^(\d+(?:\.\d+)?)\s*(?:([kmgt])(i)?)?b?$/i;

export const SIZE_ADVICE = 'It must be a size above zero, like 20GB, 1.5 GB or 500MB.';

/** In bytes, with 1 kB as 1,000, as phones count, and 1 KiB as 1,024. Undefined unless it is at least one byte. */
export function parseSize(text: string): number | undefined {
  const [, amount, unit = ' ', binary] = SIZE.exec(text.trim()) ?? [];
  const bytes = Math.round(Number(amount) * (binary ? 1024 : 1000) ** ' kmgt'.indexOf(unit.toLowerCase()));
  return Number.isSafeInteger(bytes) && bytes > 0 ? bytes : undefined;
}
