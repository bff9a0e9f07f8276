import { expect, it } from 'vitest';
import { isAsSeen } from './view.ts';

const layer = (id, x = 0) => ({ id, bounds: { x, y: 0, width: 100, height: 100 } });
const [editor, dialog, overlay] = [layer(1), layer(2), layer(3)];

it.each([
  ['nothing has changed', [editor], [editor], editor, [], true],
  ['a window has opened over it', [editor], [dialog, editor], dialog, [], false],
  ['a window has been raised over it', [editor, dialog], [dialog, editor], dialog, [], false],
  ['a window has opened behind it', [editor], [editor, dialog], editor, [], true],
  ['it has moved', [editor], [layer(1, 20)], editor, [], false],
  ['it has closed', [dialog, editor], [editor], editor, [], false],
  ['an overlay lets clicks through', [overlay, editor], [overlay, editor], editor, [], true],
  ["the agent's own input opened the new window", [editor], [dialog, editor], dialog, [2], true],
  ["the agent's own input closed the old one", [dialog, editor], [editor], editor, [2], true],
  ['another application has come over since its input', [editor], [dialog, editor], dialog, [1], false],
])('judges a target where %s', (_, then, now, { id }, touched, expected) => {
  const view = { layers: then, touched: new Set(touched) };
  expect(isAsSeen(view, { x: 50, y: 50 }, now, { layer: id, application: id })).toBe(expected);
});
