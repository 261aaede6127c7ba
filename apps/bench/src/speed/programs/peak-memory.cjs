// Preloaded into one untimed run: writes the peak resident memory, in KiB, to descriptor 3.
process.on('exit', () => require('node:fs').writeSync(3, `${process.resourceUsage().maxRSS}\n`));
