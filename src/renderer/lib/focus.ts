/** What may take the focus from a control inside it. */
const REGIONS = '.setting, section, dialog';

/**
 * When the focused control is removed or disabled, moves the focus to the heading of what was around it.
 * Never to another button, which a second press of Enter would set off.
 */
export function keepFocus(): void {
  let focused: Element | undefined;
  /** Innermost first. Noted early, since a removed element has no parents. */
  let regions: HTMLElement[] = [];

  function check(): void {
    const { activeElement, body } = document;
    if (activeElement !== body && !activeElement?.matches(':disabled')) return;
    const place = regions.find((region) => region.isConnected);
    const fallback =
      [...document.querySelectorAll('dialog')].at(-1) ?? document.querySelector<HTMLElement>('main h1');
    const heading = place?.matches('dialog') ? null : place?.querySelector<HTMLElement>('h2, h3');
    const target = heading ?? place ?? fallback;
    if (!target) return;
    if (!target.hasAttribute('tabindex')) target.tabIndex = -1;
    target.focus({ preventScroll: true });
  }

  document.addEventListener('focusin', ({ target }) => {
    focused = target as Element;
    regions = [];
    for (let around = focused.parentElement; around; around = around.parentElement)
      if (around.matches(REGIONS)) regions.push(around);
  });
  new MutationObserver(() => {
    // Not at once: a screen or a dialog that places the focus itself comes first.
    if (focused && (!focused.isConnected || focused.matches(':disabled'))) setTimeout(check);
  }).observe(document.body, { subtree: true, childList: true, attributeFilter: ['disabled'] });
}
