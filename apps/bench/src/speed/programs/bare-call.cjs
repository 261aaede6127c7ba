// The floor for one call: a request, and the reply's JSON printed.
const headers = { accept: 'application/json' };
require('node:http').get(process.argv[2], { headers }, (reply) => {
  const chunks = [];
  reply.on('data', (chunk) => chunks.push(chunk));
  reply.on('end', () => {
    process.stdout.write(`${JSON.stringify({ ok: true, data: JSON.parse(Buffer.concat(chunks)) })}\n`);
  });
});
