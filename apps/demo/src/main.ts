import { startDemo } from './index.ts';

const demo = await startDemo({ port: Number(process.env.PORT ?? 4010) });
console.error('The demo services are running. Paste this into another shell:');
for (const [name, value] of Object.entries(demo.env)) console.log(`export ${name}=${value}`);
