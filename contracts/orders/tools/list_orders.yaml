format: 1
tool: list_orders
version: 1.0.0
allowedBy: [orders-desk]
summary: List the shop's orders, oldest first.
effect: read
http: listOrders
command: orders list

output:
  maxItems: 20
  emptyHint: No order matches. Try leaving out status.
paging: { style: page, page: page, size: limit }
