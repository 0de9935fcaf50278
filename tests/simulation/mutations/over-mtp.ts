import type { Mutation } from './mutations.ts';

const CONVERSIONS = 'main/sync/scan/conversions.ts';

/** These are played on histories in which phones go between ADB and MTP. */
export const MTP_MUTATIONS: Mutation[] = [
  {
    rule: 2,
    breach: 'A degraded copy completes what came over MTP',
    edits: [[CONVERSIONS, ' || fingerprint.comparison.degraded', '']],
  },
  {
    rule: 3,
    breach: 'ADB and MTP share one hash cache',
    edits: [
      ['main/db/hashes.ts', "kind === 'mtp' ?", 'false ?'],
      ['main/sync/scan/fingerprints.ts', "phone.info.kind === 'adb'", 'false'],
    ],
  },
  {
    rule: 3,
    breach: 'A link’s mode is followed over MTP',
    edits: [['main/sync/scan/snapshots.ts', "{ ...listed.album, mode: 'backup' }", 'listed.album']],
  },
  {
    rule: 8,
    breach: 'What MTP does not show is offered for the trash',
    edits: [['main/sync/plan/vanished.ts', 'if (phone.overMtp) return undefined;', '']],
  },
  {
    rule: 10,
    breach: 'A preview that MTP does not show loses its pin',
    edits: [['main/sync/pins.ts', 'overMtp || ', '']],
  },
  {
    rule: 16,
    breach: 'What came over MTP is not marked',
    edits: [['shared/mtp.ts', 'phone.name + MARK', 'phone.name']],
  },
  {
    rule: 16,
    breach: 'Any edit completes what came over MTP, unapproved',
    edits: [[CONVERSIONS, 'isUnchangedSince(file, receivedAt)', 'true']],
  },
  {
    rule: 16,
    breach: 'A conversion is taken for an edit',
    edits: [[CONVERSIONS, 'mayBeConverted(context, scanned,', 'false && mayBeConverted(context, scanned,']],
  },
  {
    rule: 16,
    breach: 'A completed conversion is taken for another file',
    edits: [[CONVERSIONS, 'if (original)', 'if (false)']],
  },
].map((mutation) => ({ ...mutation, overMtp: true }) as Mutation);
