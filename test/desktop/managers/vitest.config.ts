// Run by run.sh, which builds first: the user that runs these tests may not write here.
import { defineConfig } from 'vitest/config';
import base from '../../../vitest.config.ts';

const include = ['x11-driver', 'input', 'elements', 'windows', 'tasks'].map(
  (name) => `test/desktop/${name}.test.ts`,
);

export default defineConfig({ test: { ...base.test, include, globalSetup: [], cache: false } });
