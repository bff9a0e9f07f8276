// Playwright's selector language, loaded only when a selector is more than CSS.

import { Ivya } from 'ivya';

const engine = Ivya.create({ browser: 'chromium', testIdAttribute: 'data-testid' });

globalThis.querySelectorLanguage = (selector, root) =>
  engine.querySelectorAll(engine.parseSelector(selector), root);
