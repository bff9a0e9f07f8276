const COLOURS = {
  red: '1,0,0',
  lime: '0,1,0',
  blue: '0,0,1',
  yellow: '1,1,0',
  white: '1,1,1',
  black: '0,0,0',
};

/** What a person does at the console's live view. Places are shares of the picture. */
export function personAt(page) {
  page.setDefaultTimeout(15_000);
  const picture = page.getByLabel('Live view');
  const button = (name) => page.getByRole('button', { name, exact: true });
  async function at(x, y) {
    const box = await picture.boundingBox();
    return [box.x + x * box.width, box.y + y * box.height];
  }
  const toggle = (from, to) => async () => {
    await button(from).click();
    await button(to).waitFor();
  };
  return {
    page,
    picture,
    button,
    at,
    takeOver: toggle('Take over', 'Hand back'),
    handBack: toggle('Hand back', 'Take over'),
    click: async (x, y, options) => page.mouse.click(...(await at(x, y)), options),
    async go(address) {
      await page.getByLabel('Address').fill(address);
      await page.keyboard.press('Enter');
    },
    /** Waits until the picture has that colour there. */
    sees: (colour, x = 0.9, y = 0.9) =>
      page.waitForFunction(
        ([wanted, x, y]) => {
          const canvas = document.querySelector('[data-blank="false"] canvas');
          const pixel = canvas?.getContext('2d').getImageData(x * canvas.width, y * canvas.height, 1, 1).data;
          return pixel && [...pixel.slice(0, 3)].map((value) => Math.round(value / 255)).join() === wanted;
        },
        [COLOURS[colour], x, y],
      ),
  };
}
