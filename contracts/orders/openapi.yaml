openapi: 3.1.0
info:
  title: Orders
  description: The demo's shop.
  version: 1.0.0
servers:
  - url: http://127.0.0.1:4010/shop
security:
  - token: []
paths:
  /health:
    get:
      operationId: checkHealth
      summary: Check that the shop is up.
      security: []
      responses:
        "200":
          description: The shop is up.
          content:
            application/json:
              schema: { type: object, properties: { status: { type: string } } }
  /orders:
    get:
      operationId: listOrders
      summary: List orders, oldest first.
      parameters:
        - {
            name: status,
            in: query,
            description: Only orders in this state.,
            schema: { type: string, enum: [open, shipped] },
          }
        - { name: page, in: query, description: "The page, from 1.", schema: { type: integer, minimum: 1 } }
        - { name: limit, in: query, description: Orders on a page., schema: { type: integer, minimum: 1, maximum: 50 } }
      responses:
        "200":
          description: One page of orders.
          content:
            application/json:
              schema: { type: array, items: { $ref: "#/components/schemas/Order" } }
    post:
      operationId: createOrder
      summary: Place an order for one item.
      parameters:
        - {
            name: Idempotency-Key,
            in: header,
            description: A repeat with the same key places no second order.,
            schema: { type: string },
          }
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [item]
              properties:
                item: { type: string, minLength: 1, description: What to order. }
                quantity: { type: integer, minimum: 1, description: How many. }
      responses:
        "201":
          description: The new order.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Order" }
  /orders/{id}:
    parameters:
      - { name: id, in: path, required: true, description: The order's number., schema: { type: integer, minimum: 1 } }
    get:
      operationId: getOrder
      summary: Get one order by its number.
      responses:
        "200":
          description: The order.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Order" }
    delete:
      operationId: deleteOrder
      summary: Delete an order for good.
      responses:
        "204": { description: Deleted. }
components:
  securitySchemes:
    token: { type: http, scheme: bearer }
  schemas:
    Order:
      type: object
      required: [id, item, quantity, status]
      properties:
        id: { type: integer }
        item: { type: string }
        quantity: { type: integer }
        status: { type: string, enum: [open, shipped] }
