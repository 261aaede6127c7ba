// The benchmark's own servers, as plain scripts, so that no loader adds to their cost.
import http from 'node:http';

const ORDER = JSON.stringify({ id: 2, item: 'Teapot', quantity: 1, status: 'open' });
const [role, upstream] = process.argv.slice(2);

function service(request, response) {
  request.resume().on('end', () => response.setHeader('content-type', 'application/json').end(ORDER));
}

/** The least that a server which keeps a credential can do: add it, and pass the bytes on. */
function bareProxy() {
  const agent = new http.Agent({ keepAlive: true });
  const { hostname, port } = new URL(upstream);
  return (request, response) => {
    const headers = { ...request.headers, authorization: 'Bearer secret' };
    const onward = http.request(
      { agent, hostname, port, method: request.method, path: request.url, headers },
      (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    );
    request.pipe(onward.on('error', () => response.destroy()));
  };
}

const server = http.createServer({ keepAliveTimeout: 600_000 }, role === 'proxy' ? bareProxy() : service);
server.listen(0, '127.0.0.1', () => console.log(`Listening on http://127.0.0.1:${server.address().port}`));
