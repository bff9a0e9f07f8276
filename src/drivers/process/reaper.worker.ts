// Runs after the host has crashed. Nobody could read or end its commands any more, so they are ended here.
import { killTrees, tagsOfHost } from './tree.ts';

await killTrees(tagsOfHost(BigInt(process.argv[2] ?? '')), []);
