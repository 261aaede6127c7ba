// A process of its own, so that a hang can be ended and a crash costs one description.
import fs from 'node:fs';
import { measure } from './measure.ts';

process.on('message', async (file: string) => process.send?.(await measure(fs.readFileSync(file))));
