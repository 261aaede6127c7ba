openapi: 3.1.0
info: { title: Desk, version: 1.0.0 }
paths:
  /{team}/notes:
    parameters:
      - &team { name: team, in: path, required: true, description: The team., schema: { type: string } }
    post:
      operationId: addNote
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [text]
              properties:
                text: { type: string, description: What the note says. }
      responses:
        "201": &note
          description: The note.
          content:
            application/json:
              schema: { type: object, required: [text], properties: { text: { type: string } } }
  /{team}/notes/{name}:
    parameters:
      - *team
      - { name: name, in: path, required: true, description: The note's name., schema: { type: string, maxLength: 20 } }
    get:
      operationId: getNote
      responses: { "200": *note }
    delete:
      operationId: deleteNote
      responses: { "204": { description: Deleted. } }
  /{team}/log:
    get:
      operationId: getLog
      parameters: [*team]
      responses:
        "200": { description: The log., content: { text/plain: { schema: { type: string } } } }
