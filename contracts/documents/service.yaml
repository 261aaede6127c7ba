format: 1
service: documents
openapi: openapi.yaml

auth:
  login:
    type: login
    path: /login
    userField: username
    passwordField: password
    token: data.token
    expiresIn: data.expires_in

envelope:
  code: code
  success: [0]
  data: data
  codes: { "4000": INVALID_ARGS, "4010": FORBIDDEN, "4040": NOT_FOUND }
limits: { concurrency: 32 }

defaults:
  read:
    timeout: 5s
    retry: { times: 2, on: [TIMEOUT, NETWORK, DOWNSTREAM, RATE_LIMITED] }
    failures: [TIMEOUT, FORBIDDEN, NOT_FOUND, DOWNSTREAM]
  write:
    timeout: 10s
    retry: never
    failures: [TIMEOUT, FORBIDDEN, NOT_FOUND, DOWNSTREAM, CONFLICT]
