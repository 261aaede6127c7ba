import { isIP } from 'node:net';
import { isLoopback, webAddress } from './options.ts';
import { Refusal } from './refusal.ts';

/**
 * Checks `Host` and `Origin`. The first stops a site that points its own name at this address (DNS rebinding); the
 * second stops any other site's script or form.
 */
export function originCheck(
  boundTo: string,
  publicUrls: string[],
): (host: string | undefined, origin: string | undefined) => void {
  const urls = publicUrls.map((url) => webAddress(url, 'The public URL'));
  const names = new Set([boundTo.toLowerCase(), ...urls.map(({ hostname }) => hostname)]);
  const origins = new Set(urls.map(({ origin }) => origin));
  const exposed = !isLoopback(boundTo);

  function isOurs(host: string): boolean {
    const name = host.replace(/:\d+$/, '').toLowerCase();
    // No site can rebind a bare address.
    return names.has(name) || isLoopback(name) || (exposed && isIP(name.replace(/^\[|\]$/g, '')) !== 0);
  }

  function isSameSite(origin: string, host: string): boolean {
    if (origins.has(origin) || origin === `http://${host}`) return true;
    const from = URL.canParse(origin) ? new URL(origin) : undefined;
    return (
      from !== undefined &&
      isLoopback(from.hostname) &&
      host.endsWith(`:${from.port}`) &&
      isLoopback(host.replace(/:\d+$/, ''))
    );
  }

  return (host = '', origin = undefined) => {
    if (!isOurs(host)) {
      throw new Refusal(
        403,
        'FORBIDDEN',
        'This gateway does not answer to that Host. Its operator can allow a name with --public-url.',
      );
    }
    if (origin !== undefined && !isSameSite(origin, host)) {
      throw new Refusal(
        403,
        'FORBIDDEN',
        'This gateway takes no requests from other sites. Its operator can name its own with --public-url.',
      );
    }
  };
}
