format: 1
tool: count_words
version: 1.0.0
allowedBy: [library]
summary: Count the words of one document, in any language.
effect: read
adapter: packages/sdk/adapters/count_words.ts
command: documents count-words

input:
  id: { type: integer, minimum: 1, description: The document's number., example: 1 }
output:
  schema:
    type: object
    required: [words]
    properties: { words: { type: integer } }
