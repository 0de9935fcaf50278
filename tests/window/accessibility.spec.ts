import { join } from 'node:path';
import axe from 'axe-core';
import { writeSampleFolder } from '../../scripts/samples/folder.ts';
import { tour } from '../../scripts/screenshots/tour.ts';
import { expect, test } from './support/fixture.ts';

/** Each of axe's findings on the page as it is, in one line. Dark differs from light only in its colours. */
async function findings(page, theme: 'light' | 'dark'): Promise<string[]> {
  await page.emulateMedia({ colorScheme: theme });
  return page.evaluate(async (theme) => {
    // Colours are not yet what they will be while something fades.
    document.body.getBoundingClientRect();
    for (const animation of document.getAnimations()) {
      if (animation.effect.getTiming().iterations !== Number.POSITIVE_INFINITY) animation.finish();
    }
    const only = theme === 'dark' && { runOnly: ['color-contrast'] };
    const { violations } = await window.axe.run({ resultTypes: ['violations'], preload: false, ...only });
    return violations.flatMap(({ id, nodes }) =>
      nodes.map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`),
    );
  }, theme);
}

/** Titles that are cut short, and controls that reach beyond the window's side. */
const misfits = (page): Promise<string[]> =>
  page.evaluate(() =>
    [...document.querySelectorAll('h1, button, input, select')]
      .filter(
        (element) =>
          element.getBoundingClientRect().right > innerWidth ||
          (element.matches('h1:not(.spoken)') && element.scrollWidth > element.clientWidth),
      )
      .map((element) => `no room for ${element.ariaLabel ?? element.textContent}`),
  );

test('every screen fits the smallest window, and axe finds nothing wrong, light or dark', async ({
  launch,
  rig,
  place,
}) => {
  test.setTimeout(600_000);
  const samples = join(place.dir, 'samples');
  await writeSampleFolder(samples, 0.3);
  await rig.unplug();
  rig.setProps({ 'ro.product.model': 'Pixel 8' });
  const window = await launch({
    env: { ...rig.env, ...place.defaultLibrary },
    guide: true,
  });
  const { page } = window;
  await window.resize(900, 600);
  await page.evaluate(axe.source);

  const unnamed = await page.evaluateHandle(() =>
    document.body.appendChild(document.createElement('button')),
  );
  expect(await findings(page, 'light')).toContainEqual(expect.stringMatching(/^button-name/));
  await unnamed.evaluate((element) => element.remove());

  const found: string[] = [];
  async function visit(screen: string) {
    found.push(...(await misfits(page)).map((misfit) => `${screen}: ${misfit}`));
    for (const theme of ['light', 'dark'] as const) {
      found.push(...(await findings(page, theme)).map((finding) => `${screen}, ${theme}: ${finding}`));
    }
  }
  await tour({ window, rig, samples, library: join(place.dir, 'Pictures', 'Albumen'), visit });
  expect(found).toEqual([]);
});
