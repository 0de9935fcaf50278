import '@fontsource-variable/inter/wght.css';
import '@fontsource-variable/source-serif-4/wght.css';
import './styles/tokens.css';
import './styles/base.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { answers, question } from './lib/calls.ts';
import { keepFocus } from './lib/focus.ts';
import { go } from './lib/route.ts';
import { Shell } from './shell/shell.tsx';

window.albumen.onGo(go);
keepFocus();
// Asked before React starts, so that the first screen is drawn in one go.
for (const name of ['app.status', 'phones.list', 'safety.last'] as const) {
  void answers.prefetchQuery(question(name, undefined));
}

createRoot(document.getElementById('root') as HTMLElement, {
  onCaughtError: (error) => reportError(error),
}).render(
  <QueryClientProvider client={answers}>
    <Shell />
  </QueryClientProvider>,
);
