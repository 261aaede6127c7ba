format: 1
tool: read_document
version: 1.0.0
allowedBy: [library]
summary: Get the title and text of one document.
effect: read
http: getDocument
command: documents read

input:
  id: { example: 1 }
cache: 30s
