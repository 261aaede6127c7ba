// Measures the agent tools on GitHub's description, with every operation admitted. No request goes to GitHub or a model.
//   pnpm bench:agents [recall] [schemas] [startup]
import { importGitHub } from './agents/github.ts';
import { recall } from './agents/recall.ts';
import { schemas } from './agents/schemas.ts';
import { startup } from './agents/startup.ts';

const BENCHMARKS = { recall, schemas, startup };
const known = Object.keys(BENCHMARKS);
const names = process.argv.length > 2 ? process.argv.slice(2) : known;
if (names.some((name) => !known.includes(name))) throw new Error(`Choose from: ${known.join(', ')}.`);

const github = importGitHub();
for (const name of names) {
  if (!(await BENCHMARKS[name as keyof typeof BENCHMARKS](github))) process.exitCode = 1;
}
