import { describe, expect, it, onTestFinished } from 'vitest';
import { FORM, lineOf, readPicture, useDesk } from './desk.ts';
import { openProbePage } from './probe-page.ts';

describe('a display at 200%', () => {
  const desk = useDesk({ width: 3840, height: 2160 });

  it('hits a 10-pixel target in a corner from the shrunk screenshot', async () => {
    const probe = await openProbePage(desk.session.env, { args: ['--force-device-scale-factor=2'] });
    onTestFinished(probe.close);
    const findTarget = async () =>
      (await readPicture((await desk.call('screenshot')).images[0])).find([60, 60, 200]);
    await expect.poll(async () => (await findTarget())?.x).toBeGreaterThan(1270);
    await desk.call('mouse_click', { ...(await findTarget()), screenshot: false });
    await expect.poll(() => probe.events('mousedown')).toMatchObject([{ target: 'corner' }]);
  });

  it('places the elements of an application that counts in logical pixels', async () => {
    await desk.launch('env', 'GDK_SCALE=2', 'gtk-builder-tool', ...FORM);
    await desk.call('screenshot');
    const { middle } = lineOf((await desk.call('list_elements')).text, 'checkbox "Gift wrap"');
    await desk.call('mouse_click', middle);
    expect((await desk.call('list_elements')).text).toContain('checkbox "Gift wrap" [checked]');
  });
});

describe('two monitors', () => {
  const desk = useDesk({ width: 3840, height: 1440, depth: 16 });

  it('are captured and clicked one at a time', async () => {
    await desk.session.run('xrandr', '--setmonitor', '*right', '2560/300x1440/170+1280+0', 'screen');
    await desk.session.run('xrandr', '--setmonitor', 'left', '1280/340x1024/270+0+200', 'none');
    await desk.session.run('xsetroot', '-solid', '#c81e5a');
    expect((await desk.call('displays')).json).toEqual([
      { display: 1, x: 1280, y: 0, width: 2560, height: 1440, primary: true },
      { display: 2, x: 0, y: 200, width: 1280, height: 1024, primary: false },
    ]);
    const second = await desk.call('screenshot', { display: 2 });
    const picture = await readPicture(second.images[0]);
    expect(picture).toMatchObject({ width: 1200, height: 960 });
    expect(picture.shows(600, 480, [200, 30, 90])).toBe(true);
    expect(second.text).toContain('display 2 of 2');
    await desk.call('mouse_click', { x: 600, y: 480 });
    expect((await desk.call('cursor', { space: 'screen' })).json).toEqual({ x: 640, y: 712 });

    const crossed = await desk.call('mouse_move', { x: 2000, y: 100, space: 'screen' });
    expect(crossed.text).toContain('display 1 of 2');
    expect(await desk.fail('mouse_click', { x: 10, y: 10, space: 'screen' })).toMatchObject({
      code: 'out_of_bounds',
    });
  });
});
