import fs from 'node:fs';
import path from 'node:path';
import { test } from 'vitest';
import { runWireCase } from './wire.ts';

const cases = path.join(import.meta.dirname, 'wire-cases');

test.each(fs.readdirSync(cases))('%s', (name) =>
  runWireCase(
    path.join(cases, name, 'openapi.yaml'),
    JSON.parse(fs.readFileSync(path.join(cases, name, 'case.json'), 'utf8')),
  ),
);
