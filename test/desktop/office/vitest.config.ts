// `npm run test:office`. LibreOffice is a large download, so the default tests leave it out.
import { defineConfig } from 'vitest/config';
import base from '../../../vitest.config.ts';

export default defineConfig({ test: { ...base.test, include: ['test/desktop/office/calc.ts'] } });
