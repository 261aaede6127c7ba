format: 1
service: desk
openapi: openapi.yaml
auth:
  token: { type: bearer }
defaults:
  read:
    timeout: 60s
    retry: { times: 1, on: [TIMEOUT, NETWORK, DOWNSTREAM, RATE_LIMITED] }
    failures: [TIMEOUT, FORBIDDEN, NOT_FOUND, DOWNSTREAM]
  write:
    timeout: 60s
    retry: never
    failures: [TIMEOUT, FORBIDDEN, NOT_FOUND, DOWNSTREAM, CONFLICT]
