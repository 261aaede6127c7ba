format: 1
tool: create_document
version: 1.0.0
allowedBy: [library]
summary: Add one document to the library.
effect: write
http: createDocument
command: documents create

input:
  title: { example: Opening hours }
  text: {}
output:
  fields: { id: id, title: title }
preview: Add the document "{title}".

idempotency:
  marker: text
  lookup: { tool: list_documents, match: text }
