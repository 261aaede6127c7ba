format: 1
service: glossary
baseUrl: http://127.0.0.1:4010/glossary

defaults:
  read:
    timeout: 10s
    retry: never
    failures: [EMPTY, TIMEOUT, FORBIDDEN, NOT_FOUND, DOWNSTREAM]
