openapi: 3.1.0
info:
  title: Documents
  description: The demo's library. It answers 200 with a code, and with data when the code is 0.
  version: 1.0.0
servers:
  - url: http://127.0.0.1:4010/library
paths:
  /documents:
    get:
      operationId: listDocuments
      summary: List documents, newest first.
      parameters:
        - { name: cursor, in: query, description: The next_cursor of the page before., schema: { type: string } }
        - {
            name: limit,
            in: query,
            description: Documents on a page.,
            schema: { type: integer, minimum: 1, maximum: 50 },
          }
      responses:
        "200":
          description: One page of documents.
          content:
            application/json:
              schema:
                type: object
                required: [code, data]
                properties:
                  code: { type: integer }
                  data:
                    type: object
                    required: [items, next_cursor]
                    properties:
                      items: { type: array, items: { $ref: "#/components/schemas/Document" } }
                      next_cursor: { type: [string, "null"] }
    post:
      operationId: createDocument
      summary: Add a document.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [title]
              properties:
                title: { type: string, description: One line that names the document. }
                text: { type: string, description: "The content, in Markdown." }
      responses:
        "200": { $ref: "#/components/responses/OneDocument" }
  /documents/{id}:
    get:
      operationId: getDocument
      summary: Get one document.
      parameters:
        - {
            name: id,
            in: path,
            required: true,
            description: The document's number.,
            schema: { type: integer, minimum: 1 },
          }
      responses:
        "200": { $ref: "#/components/responses/OneDocument" }
components:
  responses:
    OneDocument:
      description: The document.
      content:
        application/json:
          schema:
            type: object
            required: [code, data]
            properties:
              code: { type: integer }
              data: { $ref: "#/components/schemas/Document" }
  schemas:
    Document:
      type: object
      required: [id, title, text]
      properties:
        id: { type: integer }
        title: { type: string }
        text: { type: string }
