import { Hono } from 'hono';
import { fieldsOf } from './fields.ts';

export interface Order {
  id: number;
  item: string;
  quantity: number;
  status: 'open' | 'shipped';
}

/** The orders service's state, which tests read to count writes at the server. */
export interface OrdersState {
  orders: Order[];
  /** By `Idempotency-Key`: the request that used it, and what it made. */
  keys: Map<string, { request: string; order: Order }>;
}

const LARGEST_PAGE = 50;

/** Three orders to begin with. */
export function ordersState(): OrdersState {
  const orders: Order[] = [
    { id: 1, item: 'Green tea', quantity: 2, status: 'shipped' },
    { id: 2, item: 'Teapot', quantity: 1, status: 'open' },
    { id: 3, item: 'Cups', quantity: 6, status: 'open' },
  ];
  return { orders, keys: new Map() };
}

/** A service with a fixed token, a paged list, a read, a create that honours `Idempotency-Key`, and a delete. */
export function ordersService(state: OrdersState, token: string): Hono {
  let lastId = state.orders.length;
  const app = new Hono();
  app.get('/health', (c) => c.json({ status: 'ok' }));
  app.use(async (c, next) =>
    c.req.header('authorization') === `Bearer ${token}`
      ? next()
      : c.json({ message: 'A valid token is required.' }, 401),
  );

  app.get('/orders', (c) => {
    const { status, page = '1', limit = '10' } = c.req.query();
    const size = Math.min(Number(limit), LARGEST_PAGE);
    const matching = state.orders.filter((order) => !status || order.status === status);
    c.header('x-total-count', String(matching.length));
    return c.json(matching.slice((Number(page) - 1) * size, Number(page) * size));
  });

  app.post('/orders', async (c) => {
    const { item, quantity = 1 } = await fieldsOf(c);
    if (typeof item !== 'string' || typeof quantity !== 'number' || quantity < 1)
      return c.json({ message: 'An order needs an item and a quantity.' }, 400);
    const key = c.req.header('idempotency-key');
    const request = JSON.stringify([item, quantity]);
    const earlier = key === undefined ? undefined : state.keys.get(key);
    if (earlier)
      return earlier.request === request
        ? c.json(earlier.order, 201)
        : c.json({ message: 'This key made another order.' }, 409);
    const order: Order = { id: ++lastId, item, quantity, status: 'open' };
    state.orders.push(order);
    if (key !== undefined) state.keys.set(key, { request, order });
    return c.json(order, 201);
  });

  app.on(['GET', 'DELETE'], '/orders/:id', (c) => {
    const index = state.orders.findIndex((order) => String(order.id) === c.req.param('id'));
    if (index < 0) return c.json({ message: 'There is no such order.' }, 404);
    if (c.req.method !== 'DELETE') return c.json(state.orders[index]);
    state.orders.splice(index, 1);
    return c.body(null, 204);
  });
  return app;
}
