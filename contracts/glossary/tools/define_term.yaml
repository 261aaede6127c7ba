format: 1
tool: define_term
version: 1.0.0
allowedBy: [library]
summary: Give the meaning of one term from the glossary.
effect: read
mcp: { tool: define }
command: terms define

input:
  term: { type: string, maxLength: 40, description: The term to look up., example: ledger }
output: { text: meaning }
