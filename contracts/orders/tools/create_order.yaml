format: 1
tool: create_order
version: 1.0.0
allowedBy: [orders-desk]
summary: Place an order for one item.
effect: write
http: createOrder
command: orders create

input:
  item: { maxLength: 80, example: Oolong }
  quantity: { maximum: 100, default: 1 }
preview: Order {quantity} of "{item}".

# The shop removes duplicates by this header, so a retry is safe.
idempotency: { header: Idempotency-Key }
retry: { times: 2, on: [TIMEOUT, NETWORK, DOWNSTREAM, RATE_LIMITED] }
