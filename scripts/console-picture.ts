// Remakes docs/console.png from a real run: npm run build && npx tsx scripts/console-picture.ts
// The picture was made with the fonts Inter and JetBrains Mono installed.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import sharp from 'sharp';
import { OFFLINE, startSite } from '../test/browser/site.ts';
import { launchViewer, openConsole } from '../test/console/rig.ts';
import { createSandbox } from '../test/support/sandbox.ts';

const site = await startSite();
site.add(readFileSync(new URL('console-picture.html', import.meta.url), 'utf8'), { path: '/invoices' });
const browser = {
  viewport: '1400x664',
  args: [OFFLINE.replace('MAP *.test 127.0.0.1', `MAP *.test 127.0.0.1:${site.port}`)],
};
const sandbox = createSandbox({ config: { name: 'studio', policy: { ask: ['exec:run'] }, browser } });
const viewer = await launchViewer();
try {
  const agent = await (await sandbox.serve([], { cwd: '/srv' })).http(await sandbox.token('bookkeeper'));
  const page = await openConsole(viewer, sandbox, {
    viewport: { width: 1440, height: 900 },
    deviceScaleFactor: 2,
  });
  async function say(words: string, action: string, args: object) {
    await page.getByLabel('Message').pressSequentially(`${words}\n`);
    await page.getByText("Goes with the agent's next result").waitFor();
    await agent.call('browser', action, args);
  }

  await agent.call('browser', 'navigate', { url: 'http://books.test/invoices' });
  await say('Only March this time, please.', 'fill', { selector: '#month', value: 'March' });
  await say('Then put a copy on the backup server.', 'click', { selector: '#export' });
  const args = ['-av', 'invoices-march.csv', 'backup:books/'];
  const waiting = agent.attempt('exec', 'run', { command: 'rsync', args });
  await page.getByRole('button', { name: 'Deny' }).click({ trial: true });
  await page.getByLabel('Message').blur();
  await page.mouse.move(0, 0);
  await page.locator('.live-mark').waitFor({ state: 'detached' });

  const target = fileURLToPath(new URL('../docs/console.png', import.meta.url));
  await sharp(await page.screenshot())
    .png({ palette: true, dither: 0 })
    .toFile(target);
  await page.getByRole('button', { name: 'Deny' }).click();
  await waiting;
} finally {
  await viewer.close();
  await sandbox.dispose();
  site.close();
}
