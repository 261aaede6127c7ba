format: 1
tool: list_documents
version: 1.0.0
allowedBy: [library]
summary: List the library's documents, newest first.
effect: read
http: listDocuments
command: documents list

output:
  from: items
  fields: { id: id, title: title, text: text }
  maxItems: 50
paging: { style: cursor, cursor: cursor, next: next_cursor, size: limit }
