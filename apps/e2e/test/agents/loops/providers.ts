/** For each provider: a tool call as its API gives one, and the envelope in the answer to it. */
export const PROVIDERS = {
  openai: {
    call: (name, input) => ({ id: 'c1', type: 'function', function: { name, arguments: JSON.stringify(input) } }),
    envelope: (result) => JSON.parse(result.content),
  },
  'openai-responses': {
    call: (name, input) => ({ type: 'function_call', call_id: 'c1', name, arguments: JSON.stringify(input) }),
    envelope: (result) => JSON.parse(result.output),
  },
  anthropic: {
    call: (name, input) => ({ type: 'tool_use', id: 'c1', name, input }),
    envelope: (result) => JSON.parse(result.content),
  },
  gemini: {
    call: (name, args) => ({ id: 'c1', name, args }),
    envelope: (result) => result.functionResponse.response,
  },
};
