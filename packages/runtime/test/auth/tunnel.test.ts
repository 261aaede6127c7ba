import { execFile } from 'node:child_process';
import fs from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { pipeline } from 'node:stream';
import { promisify } from 'node:util';
import { generate } from 'selfsigned';
import { expect, test } from 'vitest';
import { catalog, folder, listen, route, tool } from './rig.ts';

// In a process of its own, because Node reads NODE_EXTRA_CA_CERTS only as it starts.
const SCRIPT = `
  const { createToolbox } = await import(${JSON.stringify(new URL('../../src/toolbox.ts', import.meta.url))});
  const [given, put, options] = JSON.parse(process.argv[1]);
  const toolbox = createToolbox({ ...given, tool: () => put }, options);
  for (const _ of [1, 2]) console.log((await toolbox.call('put')).error?.code ?? 'OK');`;

test.each([
  [{ type: 7, ip: '127.0.0.1' }, 'OK', 1],
  [{ type: 2, value: 'localhost' }, 'NETWORK', 2],
])(
  'a write through a tunnel to 127.0.0.1, whose certificate is for %j, is %s',
  async (name, outcome, expectedTunnels) => {
    const extensions = [{ name: 'subjectAltName', altNames: [name] }];
    const { cert, private: key } = await generate([{ name: 'commonName', value: 'test' }], {
      keyType: 'ec',
      algorithm: 'sha256',
      extensions,
    });
    const home = folder();
    fs.writeFileSync(`${home}/ca.pem`, cert);
    const { host, port } = new URL(await listen(https.createServer({ cert, key }, (_, response) => response.end())));
    let tunnels = 0;
    const proxy = http.createServer().on('connect', (_, socket) => {
      tunnels++;
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      pipeline(socket, net.connect(port, '127.0.0.1'), socket, () => {});
    });

    const tools = [tool('put', route('PUT', '/'), { effect: 'write' })];
    const given = [
      catalog({ baseUrl: `https://${host}`, tools }),
      tools[0],
      { env: { HTTPS_PROXY: await listen(proxy) }, home },
    ];
    const args = ['--import', 'tsx', '--input-type=module', '-e', SCRIPT, JSON.stringify(given)];
    const { stdout } = await promisify(execFile)(process.execPath, args, {
      env: { ...process.env, NODE_EXTRA_CA_CERTS: `${home}/ca.pem` },
    });
    expect([stdout, tunnels]).toEqual([`${outcome}\n${outcome}\n`, expectedTunnels]);
  },
);
