import { expect } from 'vitest';
import { diff } from '../src/diff/index.ts';
import { adapterExample } from '../src/rule.ts';
import { OPENAPI, sample } from './sample.ts';

/** The diff between two edits of the sample project. */
export function between(before, after) {
  const [base, now] = [sample(before), sample(after)];
  expect([...base.findings, ...now.findings].filter(({ severity }) => severity === 'error')).toEqual([]);
  return diff(base, now);
}

/** The bump, then each kind of change, with `+` on a widening. */
export function verdict(before, after) {
  const { bump, changes } = between(before, after);
  return [bump, ...new Set(changes.map(({ kind, widens }) => `${widens ? '+' : ''}${kind}`))].join(' ');
}

export const api = (edit) => ({ [OPENAPI]: edit });
export const ticket = (edit) => api((data) => edit(data.components.schemas.Ticket, data.components.schemas));
export const body = (edit) =>
  api((data) => edit(data.paths['/tickets/{id}/replies'].post.requestBody.content['application/json'].schema));
export const text = (schema) => body(({ properties }) => (properties.text = schema));
export const adapter = (result, ...keys) => adapterExample('write', `export default () => ${result};`, ...keys);
export const STRING = { type: 'string' };
