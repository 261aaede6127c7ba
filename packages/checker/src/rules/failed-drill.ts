import { adapterExample, lines, type Rule } from '../rule.ts';

const REQUEST = "client.request({ path: '/tickets/{id}', params: { id } })";

export const failedDrill: Rule = {
  id: 'failed-drill',
  severity: 'error',
  summary: "Each declared failure is shown to give the contract's sentence.",
  reason:
    'A sentence that callers never get is no promise. "toolcharter drill" injects each declared failure and checks ' +
    'the reason, the exact sentence and the number of requests.',
  fix: 'For an adapter, do not swallow or rename the failures of its client. Where no input can be made up, give the inputs an "example".',
  wrong: adapterExample(
    'read',
    lines('export default ({ id }, { client, fail }) =>', `  ${REQUEST}.catch(() => fail('DOWNSTREAM'));`),
  ),
  right: adapterExample('read', lines('export default ({ id }, { client }) =>', `  ${REQUEST};`)),
};
