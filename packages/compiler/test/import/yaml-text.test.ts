import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { parseYaml } from '../../src/document/yaml.ts';
import { flow, scalar, withMore, withValue } from '../../src/import/yaml-text.ts';

test('any text comes back as it was written', () => {
  const text = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.string().map((rest) => `a${rest}`),
    fc.constantFrom('null', '1.10', '3s', 'a: b', 'a #b'),
  );
  const property = fc.property(text, (value) => {
    expect(parseYaml(`a: ${scalar(value)}\nb: ${flow([value, { c: value }])}\n`, false)).toEqual({
      a: value,
      b: [value, { c: value }],
    });
  });
  fc.assert(property, { seed: 3, numRuns: 1000 });
});

const more = (text, key, added) => withMore(text, key, parse(text, { merge: true })[key], added);

test.each([
  ['k: [a] # why\nz: 1\n', 'k: [a, b] # why\nz: 1\n'],
  ['k: [ a, ]\n', 'k: [ a, b, ]\n'],
  ['k: []\n', 'k: [b]\n'],
  ['k:\n    - a # why\n\n# next\nz: 1\n', 'k:\n    - a # why\n    - b\n\n# next\nz: 1\n'],
  ['\ufeffz: 1\r\nk:\r\n- a', '\ufeffz: 1\r\nk:\r\n- a\r\n- b'],
  ['z: &all [a]\nk: *all\n', 'z: &all [a]\nk: [a, b]\n'],
  ['z: |\n  text\n', 'z: |\n  text\nk: [b]\n'],
  ['{ "z": 1 }\n', '{ "z": 1, k: [b] }\n'],
])('adds to the list in %j', (before, after) => {
  expect(more(before, 'k', ['b'])).toBe(after);
});

test.each([
  ['k: {} # none\n', 'k:\n  b: 2 # none\n'],
  ['k: { a: 1 }\n', 'k: { a: 1, b: 2 }\n'],
  ['k:\n  a:\n    x: >\n      long\n\n  # last\nz: 1\n', 'k:\n  a:\n    x: >\n      long\n  b: 2\n\n  # last\nz: 1\n'],
  ['k: &all\n   "a": &one 1\n', 'k: &all\n   "a": &one 1\n   b: 2\n'],
  ['k:\n  &key a: 1\n', 'k:\n  &key a: 1\n  b: 2\n'],
  ['---\nz: 1\n...\n', '---\nz: 1\nk:\n  b: 2\n...\n'],
])('adds to the map in %j', (before, after) => {
  expect(more(before, 'k', { b: 2 })).toBe(after);
});

test('replaces a value and keeps its comment', () => {
  expect(withValue('k: "old" # why\nz: 1\n', 'k', 'GET /a/{b}')).toBe('k: "GET /a/{b}" # why\nz: 1\n');
});
