const ITEMS_IN_A_PIECE = 1000;

/** What `JSON.stringify` gives for plain data, cut up so that no long list is ever one string. */
export function* jsonPieces(value: unknown): Iterable<string> {
  if (Array.isArray(value)) {
    yield '[';
    for (let start = 0; start < value.length; start += ITEMS_IN_A_PIECE) {
      const items = JSON.stringify(value.slice(start, start + ITEMS_IN_A_PIECE)).slice(1, -1);
      yield start > 0 ? `,${items}` : items;
    }
    yield ']';
  } else if (value?.constructor === Object) {
    const fields = Object.entries(value).filter(([, field]) => field !== undefined);
    yield '{';
    for (const [position, [name, field]] of fields.entries()) {
      yield `${position > 0 ? ',' : ''}${JSON.stringify(name)}:`;
      yield* jsonPieces(field);
    }
    yield '}';
  } else yield JSON.stringify(value);
}
