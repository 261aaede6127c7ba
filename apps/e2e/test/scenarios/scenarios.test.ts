import { REASONS } from '@toolcharter/runtime';
import { expect, test } from 'vitest';
import { SCENARIOS } from './table.ts';
import { testFronts } from './through.ts';

test('the table covers every reason', () => {
  const covered = new Set(Object.values(SCENARIOS).flatMap(({ result }) => result.error?.code ?? []));
  expect([...covered].sort()).toEqual(Object.keys(REASONS).sort());
});

testFronts(Object.values(import.meta.glob('./fronts/*.ts', { eager: true, import: 'default' })).flat());
