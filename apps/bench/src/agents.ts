// Measures the agent tools on GitHub's description, with every operation admitted. No request goes to GitHub or a model.
//   pnpm bench:agents [recall] [schemas]
import { compile, diskFiles } from '@toolcharter/compiler';
import { catalogOf } from '@toolcharter/runtime';
import { recall } from './agents/recall.ts';
import { schemas } from './agents/schemas.ts';
import { github } from './speed/workload.ts';

const BENCHMARKS = { recall, schemas };
const known = Object.keys(BENCHMARKS);
const names = process.argv.length > 2 ? process.argv.slice(2) : known;
if (names.some((name) => !known.includes(name))) throw new Error(`Choose from: ${known.join(', ')}.`);

const catalog = catalogOf(compile('contracts', diskFiles(github().cwd)).manifest, 'api');
for (const name of names) {
  if (!(await BENCHMARKS[name as keyof typeof BENCHMARKS](catalog))) process.exitCode = 1;
}
