// Loaded into each measured server, to answer the benchmark's questions about CPU and memory.
process.on('message', (collect) => {
  if (collect) globalThis.gc();
  const { user, system } = process.cpuUsage();
  const { rss, heapUsed } = process.memoryUsage();
  process.send({ cpuUs: user + system, rss, heapUsed });
});
process.on('disconnect', () => process.exit());
