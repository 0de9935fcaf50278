import { misuse } from '../../shared/errors.ts';
import { isMtp, TURN_ON_DEBUGGING, waitsForDebugging } from '../../shared/mtp.ts';
import { handoverNotice, offerCaveats, offerLines } from '../../shared/profile-words.ts';
import { notEmpty, size } from '../arguments.ts';
import { bytes, section, when } from '../format.ts';
import { said } from '../session.ts';
import type { Subcommand } from '../subcommand.ts';
import { confirm, tell } from '../terminal.ts';

/** The subcommands of `phones` for a new phone or a new computer. */
export function addProfiles(phones: Subcommand): void {
  phones
    .command('rename')
    .description('give a phone a name; its albums keep theirs')
    .usage('[options] [id] <name>')
    .argument('<name>', 'for the phone that is plugged in; or first an id from "albumen phones known"')
    .argument('[name]')
    .onService('write', async (call, first: string, second: string | undefined) => {
      const input = second === undefined ? { name: first } : { which: first, name: second };
      const renamed = await call('profile.rename', input);
      return said(renamed, `It is now called ${renamed.name}.`);
    });

  phones
    .command('keep-free')
    .description('have each sync swap the oldest originals for previews until this much is free')
    .argument('[size]', 'like 20GB, or "off"; with none, shows the rule', (text) =>
      text === 'off' ? text : size(text),
    )
    .onService('write', async (call, wanted: number | 'off' | undefined) => {
      const keepFree = await call('profile.keepFree', { bytes: wanted === 'off' ? null : wanted });
      if (keepFree === null) return said({ keepFree }, 'This phone has no rule to keep space free.');
      if (isMtp(await call('phones.chosen')))
        tell([waitsForDebugging('Keeping space free'), TURN_ON_DEBUGGING]);
      return said(
        { keepFree },
        `Each sync swaps the oldest originals for previews until ${bytes(keepFree)} is free.`,
        'See what would happen with "albumen plan".',
      );
    });

  phones
    .command('relink')
    .description('on a new computer, take the links that the library has for this phone')
    .option('--dry-run', 'show them, and change nothing')
    .option('--decline', 'stop offering them')
    .onService('write', async (call, { dryRun, decline }: { dryRun?: boolean; decline?: boolean }) => {
      const offer = await call('profile.offer');
      const taken = offer !== null && !dryRun && !decline;
      const json = { taken, links: offer?.links ?? [], exclusions: offer?.exclusions ?? 0 };
      if (!offer) return said(json, 'The library has no other links for this phone.');
      if (!dryRun) await call('profile.answerOffer', taken ? offer.key : null);
      if (!decline) tell(offerCaveats(offer).map((line) => `Warning: ${line}`));
      const title = `${taken ? 'Linked' : 'Not taken'}, as saved on ${when(offer.savedAt)}:`;
      const next = taken ? ['See what would happen with "albumen plan".'] : [];
      return said(json, ...section(title, offerLines(offer)), ...next);
    });

  phones
    .command('replace')
    .description("hand an old phone's links, pins and history to the one that is plugged in")
    .argument('<old>', 'an id or a name from "albumen phones known"', notEmpty)
    .option('--dry-run', 'say what it would do, and change nothing')
    .option('--yes', 'do not ask first')
    .onService('write', async (call, old: string, { yes, dryRun }: { yes?: boolean; dryRun?: boolean }) => {
      const { key, ...handover } = await call('profile.handover', old);
      const { id: oldId, name } = handover.old;
      const notice = section(`Replacing ${name}:`, handoverNotice(handover));
      if (dryRun) return said(handover, ...notice);
      tell(notice);
      // In a script nobody reads the notice, so there only --yes counts as consent.
      const agreed =
        yes || (process.stdin.isTTY ? await confirm(`Replace ${name}?`) : !handover.needsConsent);
      if (!agreed) {
        const advice = 'To go ahead all the same, add --yes.';
        throw misuse(`${name} was not replaced.`, advice);
      }
      await call('profile.replace', { oldId, key });
      return said(handover, `Replaced ${name}. See what is left to do with "albumen plan".`);
    });
}
