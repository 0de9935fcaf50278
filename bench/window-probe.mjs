// Electron's entry for timing a launch: opens Albumen, or with `empty` a bare window, and prints each milestone.
import { app, BrowserWindow } from 'electron';

const empty = process.argv.includes('empty');
const words = process.argv.at(-1);

/** Runs in the page. Resolves with the first frame that shows these words. */
function shown(words) {
  return new Promise((resolve) => {
    const look = () => requestAnimationFrame(document.body.textContent.includes(words) ? resolve : look);
    look();
  });
}

app.once('web-contents-created', (_event, page) => {
  page.once('dom-ready', async () => {
    await page.executeJavaScript(`(${shown})(${JSON.stringify(words)})`);
    console.log(`usable ${Date.now()}`);
    if (!empty) {
      const { value } = await page.executeJavaScript('albumen.call("library.facts")');
      console.log(`loaded ${Date.now()} ${value?.count}`);
    }
    app.exit();
  });
});

if (empty) {
  app.setPath('userData', process.env.EMPTY_DATA);
  app.once('ready', () => new BrowserWindow({ width: 1240, height: 820 }).loadURL(`data:text/html,${words}`));
} else {
  await import('../out/main/index.js');
}
