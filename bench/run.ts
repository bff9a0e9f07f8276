// `npm run bench` runs every suite; `npm run bench -- files exec` runs those named.
import { readdirSync } from 'node:fs';
import { availableParallelism, cpus, loadavg } from 'node:os';

const all = readdirSync(new URL('suites', import.meta.url))
  .filter((file) => file.endsWith('.ts'))
  .map((file) => file.replace(/\.ts$/, ''));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : all;
const unknown = chosen.find((name) => !all.includes(name));
if (unknown) throw new Error(`No suite is called ${unknown}. There are: ${all.join(', ')}.`);

console.log(
  `${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.version}, load ${loadavg()[0].toFixed(1)}`,
);
for (const name of chosen) {
  console.log(`\n### ${name}\n\n| Measure | Figures | Target | Result |\n|---|---|---|---|`);
  const suite = await import(`./suites/${name}.ts`);
  await suite.default();
}
