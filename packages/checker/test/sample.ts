import { compile, memoryFiles } from '@toolcharter/compiler';
import { parse, stringify } from 'yaml';
import { check } from '../src/index.ts';
import { SAMPLE } from '../src/rule.ts';

export { SAMPLE };
export const OPENAPI = 'contracts/desk/openapi.yaml';
export const TODAY = '2030-06-15';

const DESCRIPTION = `
openapi: 3.1.0
info: { title: Desk, version: 1.0.0 }
paths:
  /tickets/{id}:
    parameters:
      - &id { name: id, in: path, required: true, description: The ticket's number., schema: { type: integer } }
    get:
      operationId: getTicket
      responses: &ticket
        "200": { description: OK, content: { application/json: { schema: { $ref: "#/components/schemas/Ticket" } } } }
    delete: { operationId: deleteTicket, responses: { "204": { description: Gone } } }
  /tickets/{id}/lookup:
    post: { operationId: lookUpTicket, parameters: [*id], responses: *ticket }
  /tickets/{id}/{part}:
    post:
      operationId: postPart
      parameters: [*id, { name: part, in: path, required: true, schema: { type: string } }]
      responses: *ticket
  /tickets/{id}/replies:
    post:
      operationId: addReply
      parameters: [*id]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [text]
              properties:
                text: { type: string, maxLength: 500, description: What to say. }
                tag: { type: string }
                action: { type: string, enum: [reply, close], description: What to do. }
                routing:
                  description: Where it goes.
                  properties: { team: { properties: { shift: { properties: { day: { type: string } } } } } }
      responses: *ticket
components:
  schemas:
    Ticket:
      type: object
      required: [id, subject]
      properties:
        id: { type: integer }
        subject: { type: string }
        due_date: { type: string }
        parent: { $ref: "#/components/schemas/Ticket" }
    Unused: { type: string }
`;

const FILES = {
  [OPENAPI]: DESCRIPTION,
  [SAMPLE.contract]: `
format: 1
contract: support
version: 1.0.0
purpose: Answer tickets.
allow:
  get_ticket: { effect: read, version: 1 }
  add_reply: { effect: write, version: 1 }
say:
  TIMEOUT: The desk did not answer in time.
  FORBIDDEN: I am not allowed to do that.
  NOT_FOUND: That ticket does not exist.
  DOWNSTREAM: The desk is failing.
  CONFLICT: That clashes with an earlier reply.
`,
  [SAMPLE.service]: `
format: 1
service: desk
openapi: openapi.yaml
baseUrl: https://desk.invalid/api
auth: { token: { type: bearer } }
defaults:
  read: { timeout: 3s, retry: { times: 2, on: [TIMEOUT, DOWNSTREAM] }, failures: [TIMEOUT, FORBIDDEN, NOT_FOUND, DOWNSTREAM] }
  write: { timeout: 5s, retry: never, failures: [TIMEOUT, FORBIDDEN, NOT_FOUND, DOWNSTREAM, CONFLICT] }
`,
  [SAMPLE.read]: `
format: 1
tool: get_ticket
version: 1.0.0
allowedBy: [support]
summary: Get one ticket by its number.
effect: read
http: getTicket
`,
  [SAMPLE.write]: `
format: 1
tool: add_reply
version: 1.0.0
allowedBy: [support]
summary: Add a reply to one ticket.
effect: write
http: addReply
input: { id: {}, text: {} }
idempotency: none
`,
};

const OWN_INPUT = { id: { type: 'integer', description: "The ticket's number." } };

function edited(text, edit) {
  // Through JSON, so that an edit does not reach the other uses of an anchor.
  const data = JSON.parse(JSON.stringify(parse(text)));
  if (typeof edit === 'function') edit(data);
  else {
    const keys = parse(edit);
    if (keys.adapter || keys.process || keys.mcp) Object.assign(data, { http: undefined, input: OWN_INPUT });
    Object.assign(data, keys);
  }
  return stringify(data, { aliasDuplicateObjects: false });
}

/**
 * The sample project's files after some rounds of edits. An edit of one of its YAML files is a function that changes
 * the data, or YAML whose keys replace the file's. `null` deletes a file, and any other file is given whole.
 */
function sampleFiles(...rounds) {
  const files = { ...FILES };
  for (const [file, edit] of rounds.flatMap((round) => Object.entries(round))) {
    if (edit === null) delete files[file];
    else files[file] = file in FILES ? edited(files[file], edit) : edit;
  }
  return files;
}

export const sample = (...rounds) => compile('contracts', memoryFiles(sampleFiles(...rounds)));

export const findingsOf = (...rounds) => check(sample(...rounds), { today: TODAY });

/** Loaders of a compilation's adapters, which the tests write as plain JavaScript. */
export function adaptersOf({ tools, files }) {
  const load = (file) => async () =>
    (await import(`data:text/javascript,${encodeURIComponent(files.read(file))}`)).default;
  return Object.fromEntries(
    tools.filter(({ data }) => data.adapter).map(({ data }) => [data.tool, load(data.adapter)]),
  );
}
