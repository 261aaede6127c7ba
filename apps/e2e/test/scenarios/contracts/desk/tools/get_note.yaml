format: 1
tool: get_note
version: 1.0.0
allowedBy: [scenarios]
summary: Get one note by its name.
effect: read
command: notes get
http: getNote
