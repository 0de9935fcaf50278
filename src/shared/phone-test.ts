/** What a test of a phone tries. Space is freed only if every step that is `needed` passes. */
export const TEST_STEPS = {
  write: { title: 'Write and list files', needed: true },
  read: { title: 'Read them back', needed: true },
  hash: { title: 'Hash them on the phone', needed: true },
  times: { title: 'Set a file’s time', needed: true },
  flush: { title: 'Flush to storage', needed: true },
  rename: { title: 'Rename without overwriting', needed: true },
  replace: { title: 'Swap a file under its own name', needed: true },
  'replace-renaming': { title: 'Swap a file for another name', needed: true },
  refuse: { title: 'Spare a changed file and a namesake', needed: true },
  remove: { title: 'Remove one of two files', needed: true },
  walk: { title: 'List the whole phone', needed: false },
  names: { title: 'Keep an awkward name', needed: false },
  sha1: { title: 'Hash with SHA-1, for Immich', needed: false },
  space: { title: 'Tell the free space', needed: false },
  speed: { title: 'Send, read and hash 4 MB', needed: false },
  gallery: { title: 'Tell the gallery', needed: false },
  favourites: { title: 'Set and read a favourite', needed: false },
  clean: { title: 'Clean up', needed: false },
} as const;

export type TestStep = keyof typeof TEST_STEPS;

export interface StepResult {
  step: TestStep;
  /** Which kind of volume it was tried on. */
  storage: 'phone' | 'card';
  /** Only a step that is needed has `failed`. */
  outcome: 'passed' | 'failed' | 'warning' | 'skipped';
  milliseconds: number;
  /** What went wrong, why it was skipped, or what was measured. */
  detail: string | null;
}

/** What kind of phone it is. Nothing here tells whose it is. */
export interface PhoneModel {
  maker: string;
  model: string;
  android: string;
  sdk: number;
  build: string;
}

export interface PhoneReport {
  /** Whether every step that is needed passed. */
  passed: boolean;
  albumen: string;
  computer: string;
  phone: PhoneModel;
  steps: StepResult[];
}

export const STORAGES = { phone: 'The phone’s storage', card: 'SD card' };

export function verdictOf({ passed, steps }: PhoneReport): string {
  if (!passed)
    return 'A step that freeing space needs has failed. No space is freed on that storage until it passes.';
  return steps.some(({ outcome }) => outcome === 'warning')
    ? 'Every step that freeing space needs has passed. Some others had trouble.'
    : 'Every step that was tried has passed.';
}

/** The steps of each volume in turn. */
export function byVolume(steps: StepResult[]): { title: string; steps: StepResult[] }[] {
  const starts = steps.flatMap(({ step }, index) => (step === 'write' ? index : []));
  return starts.map((start, index) => ({
    title: STORAGES[steps[start]?.storage ?? 'phone'],
    steps: steps.slice(start, starts[index + 1]),
  }));
}

/** The report as text for a bug tracker. */
export function reportLines(report: PhoneReport): string[] {
  const { maker, model, android, sdk, build } = report.phone;
  const line = ({ step, outcome, milliseconds, detail }: StepResult): string => {
    const time = outcome === 'skipped' ? '' : `${milliseconds} ms`;
    const word = outcome === 'failed' ? 'FAILED' : outcome;
    return `  ${word.padEnd(9)}${TEST_STEPS[step].title.padEnd(36)}${time.padStart(8)}  ${detail ?? ''}`.trimEnd();
  };
  const phone = [
    `${maker} ${model}`.trim(),
    android && `Android ${android}`,
    `SDK ${sdk}`,
    build && `build ${build}`,
  ];
  return [
    `Albumen ${report.albumen} on ${report.computer}`,
    phone.filter(Boolean).join(', '),
    ...byVolume(report.steps).flatMap(({ title, steps }) => [`${title}:`, ...steps.map(line)]),
    verdictOf(report),
  ];
}
