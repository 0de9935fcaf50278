import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { packagePath } from '../../src/common/package-path.ts';
import { expect, test } from './support/fixture.ts';
import { smallPhoto } from './support/steps.ts';

test('the page can make the contract’s calls, and reach nothing else', async ({ launch, place }) => {
  place.put('private.jpg', await smallPhoto(1));
  const secret = join(place.folder, 'private.jpg');
  const { page, electron, call } = await launch();
  const address = page.url();

  await test.step('it has no Node, and runs no script but its own', async () => {
    expect(await page.evaluate(() => [typeof require, typeof process, Object.keys(window.albumen)])).toEqual([
      'undefined',
      'undefined',
      ['call', 'onChange', 'onGo'],
    ]);
    const preferences = await electron.evaluate(({ webContents }) =>
      webContents.getAllWebContents()[0].getLastWebPreferences(),
    );
    expect(preferences).toMatchObject({ sandbox: true, contextIsolation: true });
    const ran = await page.evaluate(() => {
      document.body.append(Object.assign(document.createElement('script'), { text: 'window.ran = true' }));
      return 'ran' in window;
    });
    expect(ran).toBe(false);
    expect(await page.evaluate(() => Notification.requestPermission())).toBe('denied');
  });

  await test.step('calls outside the contract are refused', async () => {
    for (const [name, input] of [
      ['constructor', undefined],
      ['app.save', { library: place.folder }],
      ['app.save', { previewEdge: '2048' }],
      ['runs.list', { offset: 0, limit: 1_000_000 }],
      ['library.change', { to: 'chosen' }],
      ['library.change', { to: { url: place.folder, token: 'a' } }],
      ['app.save', { secondCopy: place.folder }],
    ]) {
      const reply = await page.evaluate(([name, input]) => window.albumen.call(name, input), [name, input]);
      expect(reply, name).toMatchObject({ ok: false, failure: { code: 'misuse' } });
    }
    await expect(
      call('albums.list', { phoneId: `folder:${place.folder}`, offset: 0, limit: 9 }),
    ).rejects.toThrow('not connected');
  });

  await test.step('no path leads through the protocol', async () => {
    const statusOf = (url: string) =>
      electron.evaluate(async ({ net }, url) => (await net.fetch(url)).status, url);
    expect(await statusOf(address)).toBe(200);
    for (const url of [
      `albumen://picture/tile/${encodeURIComponent(secret)}`,
      `albumen://picture/tile/version.${encodeURIComponent(secret)}`,
      `albumen://app${secret}`,
      'albumen://app/../main/index.js',
      'albumen://app/..%2fmain%2findex.js',
    ]) {
      expect(await statusOf(url), url).toBe(404);
    }
    const loaded = await page.evaluate(
      (src) =>
        Object.assign(new Image(), { src })
          .decode()
          .then(
            () => true,
            () => false,
          ),
      pathToFileURL(secret).href,
    );
    expect(loaded).toBe(false);
  });

  await test.step('another page with the same bridge is refused', async () => {
    const reply = await electron.evaluate(async ({ BrowserWindow }, preload) => {
      const other = new BrowserWindow({ show: false, webPreferences: { preload } });
      await other.loadURL('data:text/html,other');
      return other.webContents.executeJavaScript('albumen.call("app.status")').finally(() => other.destroy());
    }, packagePath('out/preload/index.cjs'));
    expect(reply).toMatchObject({ ok: false, failure: { message: expect.stringContaining('another page') } });
  });

  await test.step('it opens no window and goes nowhere', async () => {
    expect(await page.evaluate(() => window.open('albumen://app/index.html'))).toBeNull();
    const prevented = await electron.evaluate(({ BrowserWindow }) => {
      const { webContents } = BrowserWindow.getAllWindows()[0];
      void webContents.executeJavaScript('location.href = "albumen://app/index.html?elsewhere"');
      return new Promise((resolve) =>
        webContents.once('will-frame-navigate', (event) => resolve(event.defaultPrevented)),
      );
    });
    expect(prevented).toBe(true);
    expect(page.url()).toBe(address);
  });
});
