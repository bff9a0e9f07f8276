// Key events into a Chromium text area, timed until the page has them all.
import assert from 'node:assert/strict';
import { race, report, reportRatio } from '../harness.ts';
import { withRig } from '../peers/desktop/rig.ts';

const PROSE = 'The 3 quick foxes (all Brown) jumped; nobody saw it, @dawn! '.repeat(4).slice(0, 200);
const MIXED = 'Grüße, Привет, 漢字 and 5Ω <b>Z. '.repeat(7).slice(0, 200);
const TUNED = 'xdotool without delays';

export default () =>
  withRig(async ({ session, page, ours, computerUse, library }) => {
    const typists = {
      handspan: (text) => ours('type_text', { text, screenshot: false }),
      'cua-driver': (text) => library('cua', 'type_text', { scope: 'desktop', text }),
      'computer-use-mcp': (text) => computerUse({ action: 'type', text }),
      xdotool: (text) => session.run('xdotool', 'type', text),
      [TUNED]: (text) => session.run('xdotool', 'type', '--delay', '0', text),
    };
    const contender = (name, text, verify = (arrived) => assert.equal(arrived, text)) => ({
      async prepare() {
        await page.evaluate("field.value = ''; field.focus()");
        await ours('wait');
      },
      async run() {
        await typists[name](text);
        return page.evaluate(`arrival(${text.length})`);
      },
      verify,
    });

    const everyone = Object.fromEntries(Object.keys(typists).map((name) => [name, contender(name, PROSE)]));
    const { [TUNED]: tuned, ...figures } = await race(everyone, { rounds: 5, warmups: 1 });
    reportRatio('200 characters', figures, 5);
    reportRatio('200 characters, against a tuned command', { handspan: figures.handspan, [TUNED]: tuned }, 5);

    const byLayout = {};
    for (const layout of ['us', 'de', 'ru', 'us,ru']) {
      await session.run('setxkbmap', layout);
      Object.assign(
        byLayout,
        await race({ [layout]: contender('handspan', MIXED) }, { rounds: 5, warmups: 1 }),
      );
    }
    report({
      measure: '200 characters of mixed scripts, by layout',
      figures: byLayout,
      target: 'intact',
      met: true,
    });

    await session.run('setxkbmap', 'us');
    const tenfold = await race(
      { handspan: contender('handspan', PROSE.repeat(10)) },
      { rounds: 3, warmups: 0 },
    );
    report({ measure: '2,000 characters', figures: tenfold });

    let intact;
    await race(
      { [TUNED]: contender(TUNED, MIXED, (arrived) => (intact = arrived === MIXED)) },
      { rounds: 1, warmups: 0 },
    );
    report({ measure: 'Mixed scripts intact', unit: 'of 1', figures: { [TUNED]: Number(intact) } });
  });
