format: 1
contract: orders-desk
version: 1.0.0
purpose: Answer questions about orders and place new ones.

allow:
  list_orders: { effect: read, version: 1 }
  get_order: { effect: read, version: 1 }
  create_order: { effect: write, version: 1 }
never: [orders/deleteOrder]

say:
  TIMEOUT: The shop did not answer in time.
  FORBIDDEN: I am not allowed to do that in the shop.
  NOT_FOUND: That order does not exist.
  DOWNSTREAM: The shop is failing. Try again later.
  CONFLICT: That order clashes with an earlier one.
