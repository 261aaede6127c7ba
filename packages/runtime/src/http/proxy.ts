import type { Agent } from 'node:http';
import { BlockList, isIP } from 'node:net';
import { misconfigured } from '../settings/private-file.ts';
import type { Env } from '../toolbox-types.ts';

const unbracketed = (host: string): string => host.replace(/^\[|\]$/g, '');

function inRange(host: string, address: string, bits: number): boolean {
  const version = isIP(address);
  if (version === 0 || version !== isIP(host) || bits > (version === 4 ? 32 : 128)) return false;
  const range = new BlockList();
  range.addSubnet(address, bits, version === 4 ? 'ipv4' : 'ipv6');
  return range.check(host, version === 4 ? 'ipv4' : 'ipv6');
}

// As curl reads it. The libraries for this read `process.env`, and a toolbox is handed its environment.
function isExempt(url: URL, list: string): boolean {
  const host = unbracketed(url.hostname).replace(/\.$/, '');
  const port = url.port || (url.protocol === 'https:' ? '443' : '80');
  return list
    .toLowerCase()
    .split(/[\s,]+/)
    .some((entry) => {
      const [, address, bits] = /^(.+)\/(\d+)$/.exec(entry) ?? [];
      if (address) return inRange(host, unbracketed(address), Number(bits));
      const [, name = entry, onlyPort = port] = (isIP(entry) ? null : /^(.+):(\d+)$/.exec(entry)) ?? [];
      const domain = unbracketed(name).replace(/^\*?\.|\.$/g, '');
      return onlyPort === port && (name === '*' || host === domain || (!isIP(host) && host.endsWith(`.${domain}`)));
    });
}

/** The agent for an origin that `HTTPS_PROXY` or `HTTP_PROXY` covers and `NO_PROXY` does not. Lower case wins. */
export async function proxyAgent(origin: string, env: Env): Promise<Agent | undefined> {
  const url = new URL(origin);
  const secure = url.protocol === 'https:';
  const variable = (secure ? ['https_proxy', 'HTTPS_PROXY'] : ['http_proxy', 'HTTP_PROXY']).find((name) =>
    env[name]?.trim(),
  );
  if (!variable || isExempt(url, env.no_proxy || env.NO_PROXY || '')) return undefined;
  const text = (env[variable] as string).trim();
  const proxy = text.includes('://') ? text : `http://${text}`;
  if (!/^https?:/i.test(proxy) || !URL.canParse(proxy)) {
    throw misconfigured(`${variable} must be an http or https address, such as http://proxy.example.com:3128.`);
  }
  if (secure) return new (await import('https-proxy-agent')).HttpsProxyAgent(proxy, { keepAlive: true });
  // Not kept alive: this agent rewrites a request for the proxy only as it opens a connection.
  return new (await import('http-proxy-agent')).HttpProxyAgent(proxy);
}
