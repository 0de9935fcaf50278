import { seededRandom } from '../../scripts/samples/random.ts';
import { ARRANGING } from './oracle/album-watch.ts';

// A history is plain JSON. Events choose among whatever exists by `pick`, so any part of one still runs.

export const PHONE_EVENTS = {
  shoot: 16,
  edit: 5,
  editKeepingSizeAndMtime: 3,
  shrink: 1,
  reuseName: 2,
  rename: 3,
  move: 3,
  copy: 3,
  delete: 5,
  emptyAlbum: 0.3,
  stripStamp: 2,
  editPreview: 2,
  ratePreview: 3,
  copyPreviewToOtherPhone: 1,
  copyToOtherPhone: 1,
  putOriginalBack: 1.5,
  receiveForeignPreview: 0.3,
  hidePreview: 0.7,
  binPreview: 0.7,
};

/** Only in histories whose links cover subfolders. */
export const FOLDER_EVENTS = {
  shootInSubfolder: 6,
  moveToSubfolder: 3,
  copyToSubfolder: 2,
  emptySubfolder: 0.5,
  renameFolder: 3,
};

/** Either begins such a history. */
export const LINK_EVENTS = { linkSubfolders: 1, linkEverything: 1 };

/** It begins a history in which mirrors bring previews. */
export const MIRROR_EVENTS = { carryPreviews: 1 };

/** Only in histories that free screenshots and raw files. One of the choices begins such a history. */
export const KIND_CHOICES = { leaveTwins: 3, previewRaws: 1, keepNewKinds: 0.2 };
export const KIND_EVENTS = {
  shootPair: 6,
  shootRaw: 1,
  takeScreenshot: 2,
  editTwin: 1,
  moveTwin: 0.7,
  deleteTwin: 1,
  editRaw: 0.7,
  putRawBack: 1,
};

/** Only in histories in which phones go between ADB and MTP. */
export const CONNECTION_EVENTS = { switchConnection: 1, syncAndSwitch: 2 };

/** Decisions about the library, made on either computer. */
export const LIBRARY_EVENTS = {
  trash: 3,
  restoreFromTrash: 2,
  emptyTrash: 2,
  giveUpLastCopies: 0.4,
  forgetPhone: 0.3,
  replacePhone: 0.4,
  expire: 0.7,
  loseDegradedCopy: 0.7,
  cleanUp: 0.7,
  revert: 0.7,
  approveEdit: 0.7,
  separateEdit: 0.4,
  declineEdit: 1,
  reopenEdit: 1,
  settleConflict: 1,
  repair: 0.5,
  verify: 0.5,
  mend: 1,
  ...ARRANGING,
};

export const SYNC_EVENTS = { sync: 22, freeUp: 2, restore: 4, resume: 2, resolveQuarantine: 3 };

export const OTHER_EVENTS = {
  changeMode: 2,
  loseIndex: 1.2,
  backUpLibrary: 0.8,
  rollLibraryBack: 0.6,
  damageStoredFile: 1.5,
  saveIntoAlbums: 1.5,
};

export const DATABASE_EVENTS = {
  rollDatabaseBack: 0.7,
  loseDatabase: 0.4,
  rollDatabaseBackAndLoseLog: 0.2,
  jumpClock: 0.4,
};

export const COPY_EVENTS = {
  addCopy: 2,
  removeCopy: 0.4,
  updateCopy: 4,
  askForOnePlace: 0.5,
  askForTwoPlaces: 1.5,
  askForThreePlaces: 0.4,
  unplugCopy: 1.5,
  plugInCopies: 2.5,
  damageCopy: 3,
};

export const FAULTS = {
  disconnect: 3,
  crashBefore: 3,
  crashAfter: 3,
  lostReply: 2,
  noReplyEver: 1,
  libraryFull: 1,
  phoneFull: 1,
  garbledUpload: 1,
  wrongChecksum: 0.5,
  absentChecksum: 0.5,
  garbledWithNoChecksum: 0.5,
  emptyListing: 1,
  locked: 0.5,
  phonePowerCut: 1.5,
  survivingShell: 1.5,
};

/** Where a fault or an interruption waits for its moment. An empty prefix matches every call. */
const CALLS = {
  '': 8,
  'library.': 3,
  'library.commit': 3,
  'library.pin': 1,
  'library.approve': 0.5,
  'phone.read': 1,
  'phone.place': 6,
};

/** Faults that differ from a pulled cable at one call only. */
const FAULT_CALLS = { phonePowerCut: 'phone.flush', survivingShell: 'phone.place:remove-old' };

export type EventType = keyof (typeof PHONE_EVENTS &
  typeof FOLDER_EVENTS &
  typeof LINK_EVENTS &
  typeof MIRROR_EVENTS &
  typeof CONNECTION_EVENTS &
  typeof KIND_CHOICES &
  typeof KIND_EVENTS & { damageStoredRaw: 0 } & typeof LIBRARY_EVENTS &
  typeof SYNC_EVENTS &
  typeof DATABASE_EVENTS &
  typeof COPY_EVENTS &
  typeof OTHER_EVENTS);

export interface Moment {
  call: string;
  /** How many such calls pass first. */
  after: number;
}

export interface Event {
  type: EventType;
  phone: number;
  computer: number;
  pick: number;
  /** Seconds that pass before it. */
  wait: number;
  /** The answer to replacements and deletions. */
  answer?: 'approve' | 'refuse' | 'keepBoth';
  /** Leaves some of the plan's other actions unticked. */
  unticks?: boolean;
  confirmsMissing?: boolean;
  /** Happens between review and apply. */
  between?: Event;
  meanwhile?: Moment & { event: Event };
  fault?: Moment & { kind: keyof typeof FAULTS };
}

const EVERY_EVENT = {
  ...PHONE_EVENTS,
  ...LIBRARY_EVENTS,
  ...SYNC_EVENTS,
  ...DATABASE_EVENTS,
  ...OTHER_EVENTS,
};
const INTERRUPTIONS = {
  ...PHONE_EVENTS,
  shoot: 2,
  trash: 3,
  emptyTrash: 2,
  cleanUp: 1,
  damageStoredFile: 1,
  sync: 3,
};

export function generateHistory(seed: number, length = 50): Event[] {
  const random = seededRandom(`history ${seed}`);
  const below = (limit: number) => Math.floor(random.between(0, limit));
  const chance = (odds: number) => random.between(0, 1) < odds;
  const { weighted } = random;

  function moment(): Moment {
    const call = weighted(CALLS);
    return { call, after: below(call === '' ? 30 : 6) >> below(3) };
  }

  // Some histories keep to one phone and computer and go deep; others cross over all the time.
  const [otherPhone, otherComputer] = [[0.1, 0.3, 0.5][below(3)], [0, 0.2, 0.5][below(3)]];

  function plain(type: EventType): Event {
    const [phone, computer] = [Number(chance(otherPhone)), Number(chance(otherComputer))];
    return { type, phone, computer, pick: below(100_000), wait: [0, 1, 10, 3600][below(4)] };
  }

  /** While one computer works on one phone, the other can only sync the other. */
  function beside(main: Event): Event {
    const event = plain(weighted(INTERRUPTIONS));
    const phone = event.type === 'sync' ? 1 - main.phone : main.phone;
    return {
      ...event,
      phone,
      computer: 1 - main.computer,
      wait: Math.min(event.wait, 10),
      answer: 'approve',
    };
  }

  function next(index: number): Event {
    const event = plain(index < 3 ? 'shoot' : weighted(EVERY_EVENT));
    if (event.type in SYNC_EVENTS) {
      if (chance(0.75)) event.answer = weighted({ approve: 5, refuse: 1, keepBoth: 1 });
      if (chance(0.1)) event.unticks = true;
      if (chance(0.3)) event.confirmsMissing = true;
      if (chance(0.15)) event.between = beside(event);
      if (chance(0.2)) event.meanwhile = { ...moment(), event: beside(event) };
    }
    if ((event.type in SYNC_EVENTS || event.type in LIBRARY_EVENTS) && chance(0.4)) {
      event.fault = { ...moment(), kind: weighted(FAULTS) };
      const call = FAULT_CALLS[event.fault.kind];
      if (call) Object.assign(event.fault, { call, after: 0 });
    }
    return event;
  }

  /** The disk of a second copy can fail at any moment of a sync, and the app can in the middle of an update. */
  function withCopyEvents(event: Event): Event[] {
    if (event.type in SYNC_EVENTS && chance(0.15)) {
      const mishap = {
        ...plain(weighted({ unplugCopy: 1, damageCopy: 1 })),
        computer: event.computer,
        wait: 0,
      };
      if (chance(0.5)) event.between ??= mishap;
      else event.meanwhile ??= { ...moment(), event: mishap };
    }
    if (!chance(0.3)) return [event];
    const added = plain(weighted(COPY_EVENTS));
    if (added.type === 'updateCopy' && chance(0.3))
      added.fault = { call: 'library.read', after: below(4), kind: 'crashBefore' };
    return [added, event];
  }

  function withFolderEvents(event: Event): Event[] {
    const added = { ...plain(weighted(FOLDER_EVENTS)), phone: event.phone };
    if (!chance(0.3)) return [event];
    if (!(event.type in SYNC_EVENTS) || chance(0.6)) return [added, event];
    if (chance(0.5)) event.between ??= added;
    else event.meanwhile ??= { ...moment(), event: { ...added, wait: 0 } };
    return [event];
  }

  /** A raw file's removal is one call, so faults and interruptions are aimed at it. */
  function withKindEvents(event: Event): Event[] {
    const added = (type = weighted(KIND_EVENTS)) => ({ ...plain(type), phone: event.phone });
    if (!(event.type in SYNC_EVENTS)) return chance(0.03) ? [plain(weighted(KIND_CHOICES)), event] : [event];
    const kind = weighted({ crashBefore: 1, crashAfter: 1, disconnect: 1, survivingShell: 1 });
    const trouble = below(4);
    if (trouble === 0) event.fault ??= { call: 'phone.remove', after: 0, kind };
    if (trouble === 1)
      event.meanwhile ??= {
        call: weighted({ 'library.pin': 2, 'phone.remove': 1 }),
        after: 0,
        event: { ...added(weighted({ editTwin: 2, deleteTwin: 1, editRaw: 2 })), wait: 0 },
      };
    if (trouble === 2) event.between ??= added();
    if (trouble < 2) return [added('shootPair'), { ...event, wait: 10 }];
    if (trouble === 3 && chance(0.25)) {
      const steps = ['keepNewKinds', 'shootPair', 'sync', 'damageStoredRaw', 'leaveTwins'] as const;
      return [...steps.map((type) => ({ ...plain(type), phone: event.phone, wait: 10 })), event];
    }
    return chance(0.6) ? [added(), event] : [event];
  }

  let history = Array.from({ length }, (_, index) => next(index));
  if (!chance(0.5)) {
    const start = (['addCopy', 'askForTwoPlaces'] as const).map((type) => ({ ...plain(type), computer: 0 }));
    history = [...start.slice(0, 1 + below(2)), ...history.flatMap(withCopyEvents)];
  }
  if (chance(0.35)) history = [plain(weighted(LINK_EVENTS)), ...history.flatMap(withFolderEvents)];
  if (chance(0.25)) history = [plain(weighted(MIRROR_EVENTS)), ...history];
  return chance(0.3) ? [plain(weighted(KIND_CHOICES)), ...history.flatMap(withKindEvents)] : history;
}

/** The same history, with phones that are connected over MTP for parts of it. */
export function generateMtpHistory(seed: number, length = 50): Event[] {
  const random = seededRandom(`connections ${seed}`);
  const switching = ({ phone, computer }: Event, type = random.weighted(CONNECTION_EVENTS)): Event => ({
    type,
    phone,
    computer,
    pick: Math.floor(random.between(0, 100_000)),
    wait: 0,
  });
  const history = generateHistory(seed, length).flatMap((event) =>
    event.type in SYNC_EVENTS && random.between(0, 1) < 0.3 ? [switching(event), event] : [event],
  );
  return seed % 2 ? [switching({ ...history[0], phone: 0 }, 'switchConnection'), ...history] : history;
}
