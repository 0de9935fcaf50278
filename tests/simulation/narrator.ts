import type { Event } from './history.ts';
import type { World } from './world.ts';

/** Tells a history in words: each event, and then whatever it changed. */
export class Narrator {
  readonly #world: World;
  readonly #say: (line: string) => void;
  readonly #told = new Map<string, string[]>();

  constructor(world: World, say: (line: string) => void) {
    this.#world = world;
    this.#say = say;
  }

  begin({ type, phone, computer, answer, fault }: Event) {
    this.changes();
    const trouble = fault && `${fault.kind} at call ${fault.after + 1} to ${fault.call}*`;
    const details = [`phone ${'AB'[phone]}`, `computer ${computer}`, answer, trouble].filter(Boolean);
    this.#say(`${type} (${details.join(', ')})`);
  }

  note(text: string) {
    this.#say(`    ${text}`);
  }

  changes() {
    const { phones, library, oracle } = this.#world;
    for (const phone of phones) {
      const files = phone.files().map(({ path, sha256 }) => `${path} ${oracle.facts.name(sha256)}`);
      this.#tell(`phone ${phone.info.id}`, files);
    }
    const versions = library.records().flatMap(({ name, versions }) =>
      versions.map(({ sha256, state, trashReason, damaged, pins }) => {
        const marks = [
          state,
          trashReason,
          damaged && 'damaged',
          ...pins.map((pin) => `pin ${pin.phoneId}:${pin.path}`),
        ];
        return `${name} ${oracle.facts.name(sha256)} ${marks.filter(Boolean).join(' ')}`;
      }),
    );
    this.#tell('library', versions);
  }

  #tell(place: string, contents: string[]) {
    const before = this.#told.get(place) ?? [];
    const gone = before.filter((each) => !contents.includes(each)).map((each) => `- ${each}`);
    const come = contents
      .filter((each) => !before.includes(each) || contents.indexOf(each) !== contents.lastIndexOf(each))
      .map((each) => `+ ${each}`);
    if (contents.join() !== before.join()) this.note(`${place}: ${[...gone, ...come].join('; ')}`);
    this.#told.set(place, contents);
  }
}
