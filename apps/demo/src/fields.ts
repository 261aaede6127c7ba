import type { Context } from 'hono';

/** The fields of a request's JSON body; none when it is anything else. */
export async function fieldsOf(context: Context): Promise<Record<string, unknown>> {
  return Object(await context.req.json().catch(() => undefined));
}
