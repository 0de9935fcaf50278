import { useEffect, useEffectEvent } from 'react';

/** Ctrl or ⌘ with a letter, wherever the focus is on the screen, unless it is in a dialog or a text field. */
export function useShortcut(letter: string, act: () => void): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== letter) return;
    if ((event.target as Element).closest('dialog, input.field')) return;
    event.preventDefault();
    act();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKeyDown(event);
    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  }, []);
}
