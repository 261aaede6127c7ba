import { adapterExample, lines, type Rule } from '../rule.ts';

const REQUEST = "client.request({ path: '/tickets/{id}', params: { id } })";

export const rawFailure: Rule = {
  id: 'raw-failure',
  severity: 'error',
  summary: 'A failure gives a reason and no upstream text.',
  reason:
    'An error page can hold a token, a stack trace or instructions for the model. "toolcharter drill" puts a ' +
    'marker in every failure that it injects, and looks for it in what the caller gets.',
  fix: "Let the client's failure pass, or end the call with fail(reason). Return nothing from a caught error.",
  wrong: adapterExample(
    'read',
    lines('export default ({ id }, { client }) =>', `  ${REQUEST}.catch((error) => ({ problem: error.details }));`),
  ),
  right: adapterExample('read', lines('export default ({ id }, { client }) =>', `  ${REQUEST};`)),
};
