/** Something the adb server lists. */
export interface Device {
  /** What selects it: its serial, or its USB port where the serial is missing or shared. */
  address: string;
  /** adb's own word, such as `device` or `unauthorized`. */
  state: string;
  model: string | undefined;
  onUsb: boolean;
  /** Differs each time it is plugged in. */
  transportId: string | undefined;
}

/** A line of `adb devices`. Its tab is all that tells a serial with spaces from a state with spaces. */
interface ShortLine {
  id: string;
  type: string;
}

/** A line of `adb devices -l`, as adbkit splits it: `id` is the first word, `type` the rest up to `name:value`. */
interface LongLine extends ShortLine {
  path?: string | undefined;
  model?: string | undefined;
  transportId?: string | undefined;
}

const wordsOf = ({ id, type }: ShortLine): string[] => `${id} ${type}`.trim().split(/\s+/);

/** The long line, if it is of the same device in the same state, with the bare port that libusb prints as its path. */
function detailsOf(short: ShortLine, long: LongLine | undefined): LongLine | undefined {
  if (!long) return undefined;
  const [expected, found] = [wordsOf(short), wordsOf(long)];
  if (expected.some((word, at) => word !== found[at])) return undefined;
  return { ...long, path: long.path ?? found[expected.length] };
}

/** Joins adb's two lists, which have the same order. They do not agree if a device changed between them. */
export function joinLists(short: ShortLine[], long: LongLine[]): { devices: Device[]; agree: boolean } {
  const details = short.map((line, at) => detailsOf(line, long[at]));
  const devices = short.map(({ id, type }, at) => {
    const { path, model, transportId } = details[at] ?? {};
    const ambiguous = id.startsWith('(') || short.filter((other) => other.id === id).length > 1;
    return {
      address: (ambiguous && path) || id,
      state: type,
      model: model?.replaceAll('_', ' '),
      onUsb: path !== undefined,
      transportId,
    };
  });
  return { devices, agree: short.length === long.length && !details.includes(undefined) };
}
