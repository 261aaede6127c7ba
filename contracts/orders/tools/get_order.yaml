format: 1
tool: get_order
version: 1.0.0
allowedBy: [orders-desk]
summary: Get one order by its number.
effect: read
http: getOrder
command: orders get

input:
  id: { example: 2 }
