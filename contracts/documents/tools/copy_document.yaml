format: 1
tool: copy_document
version: 1.0.0
allowedBy: [library]
summary: Copy one document under a new title.
effect: write
adapter: packages/sdk/adapters/copy_document.ts
uses: [read_document, create_document]
command: documents copy

input:
  id: { type: integer, minimum: 1, description: The number of the document to copy., example: 1 }
  title: { type: string, description: The title of the copy., example: Brewing (draft) }
output:
  schema:
    type: object
    required: [id, title]
    properties: { id: { type: integer }, title: { type: string } }
preview: Copy document {id} as "{title}".

# Each step gets a key derived from this call's, so a repeat replays the steps that are done.
idempotency: natural
