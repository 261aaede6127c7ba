format: 1
tool: get_slow_note
version: 1.0.0
allowedBy: [scenarios]
summary: Get one note, giving up early.
effect: read
command: notes get-slow
http: getNote
timeout: 1s
