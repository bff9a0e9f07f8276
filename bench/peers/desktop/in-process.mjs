// Hosts the peers that are libraries. Apart from the benchmark, since Xlib ends its process with the X server.
import { screen } from '@nut-tree-fork/nut-js';
import { CuaDriver } from '@trycua/cua-driver';
import sharp from 'sharp';

const cua = CuaDriver.create(undefined);
await cua.callTool('set_agent_cursor_enabled', JSON.stringify({ enabled: false }));

const methods = {
  async cua(tool, args) {
    const { text, images, structuredJson, isError } = await cua.callTool(tool, JSON.stringify(args));
    if (isError) throw new Error(text);
    return { text: `${text}${structuredJson}`, image: images[0]?.dataBase64 };
  },
  async nutScreenshot() {
    const { data, width, height } = await screen.grab();
    // The fourth byte is no alpha. Swapping blue and red costs least once the picture is small.
    const picture = sharp(data, { raw: { width, height, channels: 4, premultiplied: true } })
      .removeAlpha()
      .resize(1280, 720);
    return picture
      .recomb([
        [0, 0, 1],
        [0, 1, 0],
        [1, 0, 0],
      ])
      .jpeg({ quality: 75 })
      .toBuffer();
  },
};

process.on('message', ([method, ...args]) =>
  methods[method](...args).then(
    (value) => process.send({ value }),
    (error) => process.send({ error: String(error) }),
  ),
);
process.send({});
