// Makes the writes that its parent sends, through generated SDKs, and answers with each envelope.
const clients = new Map();

process.on('message', async ({ ticket, sdk, method, input, timeoutMs }) => {
  if (!clients.has(sdk))
    clients.set(
      sdk,
      import(sdk).then(({ createClient }) => createClient({ confirm: () => true })),
    );
  process.send({ ticket, envelope: await (await clients.get(sdk))[method](input, { timeoutMs }) });
});
process.send({ ready: true });
