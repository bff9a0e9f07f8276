// Builds dist/ as one flat folder, so any module finds a worker or page script beside itself.
import { chmodSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));
const sources = readdirSync(join(root, 'src'), { recursive: true }).map((file) => join('src', file));
const endingIn = (suffix) => sources.filter((file) => file.endsWith(suffix));
const shared = { absWorkingDir: root, bundle: true, outdir: 'dist', entryNames: '[name]' };

rmSync(join(root, 'dist'), { recursive: true, force: true });
await Promise.all([
  build({
    ...shared,
    entryPoints: ['src/main.ts', ...endingIn('.worker.ts')],
    platform: 'node',
    target: 'node20',
    format: 'esm',
    splitting: true,
    packages: 'external',
  }),
  build({ ...shared, entryPoints: endingIn('.page.ts'), format: 'iife', target: 'es2022', minify: true }),
]);
chmodSync(join(root, 'dist/main.js'), 0o755);
