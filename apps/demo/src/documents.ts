import { randomUUID } from 'node:crypto';
import { Hono } from 'hono';
import { fieldsOf } from './fields.ts';

export interface Document {
  id: number;
  title: string;
  text: string;
}

/** The documents service's state. Clearing `tokens` expires every session. */
export interface DocumentsState {
  documents: Document[];
  /** When each token expires. */
  tokens: Map<string, number>;
  logins: number;
}

export interface Account {
  user: string;
  password: string;
  tokenLifeMs: number;
}

const PAGE_SIZE = 50;

const success = (data: unknown): object => ({ code: 0, data });
const refusal = (code: number, message: string): object => ({ code, message });

/** Two documents to begin with. */
export function documentsState(): DocumentsState {
  const documents = [
    { id: 1, title: 'Brewing', text: 'Warm the pot.\nAdd the leaves.\nWait three minutes.' },
    { id: 2, title: '退货政策', text: '三十天内可以退货。' },
  ];
  return { documents, tokens: new Map(), logins: 0 };
}

/** A service with a login and expiring tokens. It answers 200 with `{code, data}`, and never removes duplicates. */
export function documentsService(state: DocumentsState, account: Account): Hono {
  const app = new Hono();

  app.post('/login', async (c) => {
    const { username, password } = await fieldsOf(c);
    if (username !== account.user || password !== account.password)
      return c.json(refusal(4010, 'The name or password is wrong.'));
    const token = randomUUID();
    state.logins++;
    state.tokens.set(token, Date.now() + account.tokenLifeMs);
    return c.json(success({ token, expires_in: account.tokenLifeMs / 1000 }));
  });

  app.use(async (c, next) => {
    const expires = state.tokens.get(c.req.header('authorization')?.replace('Bearer ', '') ?? '') ?? 0;
    return expires > Date.now() ? next() : c.json(refusal(4011, 'Log in again.'), 401);
  });

  app.get('/documents', (c) => {
    const before = Number(c.req.query('cursor') ?? Infinity);
    const older = state.documents.filter((document) => document.id < before).reverse();
    const items = older.slice(0, Math.min(Number(c.req.query('limit') ?? PAGE_SIZE), PAGE_SIZE));
    return c.json(success({ items, next_cursor: items.length < older.length ? String(items.at(-1)?.id) : null }));
  });

  app.get('/documents/:id', (c) => {
    const document = state.documents.find(({ id }) => String(id) === c.req.param('id'));
    return c.json(document ? success(document) : refusal(4040, 'There is no such document.'));
  });

  app.post('/documents', async (c) => {
    const { title, text = '' } = await fieldsOf(c);
    if (typeof title !== 'string' || typeof text !== 'string')
      return c.json(refusal(4000, 'A document needs a title.'));
    const document = { id: state.documents.length + 1, title, text };
    state.documents.push(document);
    return c.json(success(document));
  });
  return app;
}
