format: 1
tool: add_note
version: 1.0.0
allowedBy: [scenarios]
summary: Add one note, with no protection from repeats.
effect: write
command: notes add
http: addNote
idempotency: none
preview: Add the note "{text}".
