format: 1
tool: add_slow_note
version: 1.0.0
allowedBy: [scenarios]
summary: Add one note, giving up early.
effect: write
command: notes add-slow
http: addNote
idempotency: none
timeout: 1s
