format: 1
tool: add_keyed_note
version: 1.0.0
allowedBy: [scenarios]
summary: Add one note that the desk never doubles.
effect: write
command: notes add-keyed
http: addNote
idempotency: { header: Idempotency-Key }
retry: { times: 1, on: [DOWNSTREAM, NETWORK] }
