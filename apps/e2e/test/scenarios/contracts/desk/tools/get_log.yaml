format: 1
tool: get_log
version: 1.0.0
allowedBy: [scenarios]
summary: Get the whole log as text.
effect: read
command: log get
http: getLog
output: { text: log, maxBytes: 8000000 }
failures: [EMPTY, TIMEOUT, FORBIDDEN, NOT_FOUND, DOWNSTREAM]
