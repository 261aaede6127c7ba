import { once } from 'node:events';
import http from 'node:http';

/** Stands in every error page, and must reach no caller. */
export const UPSTREAM_TEXT = 'UPSTREAM-TEXT';

export const json = (status, body, headers) => (response) =>
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
export const text = (body) => (response) =>
  response.writeHead(200, { 'content-type': 'text/plain; charset=utf-8' }).end(body);
export const drop = (response) => response.destroy();
export const stall = () => {};
export const stallInBody = (response) =>
  response.writeHead(200, { 'content-type': 'application/json' }).write('{"text":');

/** An error page that also echoes the credential. */
export const html = (status, headers) => (response) =>
  response
    .writeHead(status, { 'content-type': 'text/html', ...headers })
    .end(`<html>${UPSTREAM_TEXT} ${response.req.headers.authorization}</html>`);

/** A loopback server that gives these replies in order, and the last one from then on. */
export async function startUpstream(replies = [drop]) {
  const requests = [];
  const server = http.createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    requests.push({ line: `${request.method} ${request.url} ${body}`.trim(), headers: request.headers });
    replies[Math.min(requests.length, replies.length) - 1](response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
