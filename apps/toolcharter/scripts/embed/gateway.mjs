import fs from 'node:fs';
import path from 'node:path';

/** Copies the approvers' page, which `serve` reads from dist/assets. */
export default async function copyPage({ root, dist }) {
  const from = path.join(root, 'node_modules/@toolcharter/gateway/page');
  const to = path.join(dist, 'assets/gateway');
  fs.cpSync(from, to, { recursive: true, dereference: true });
  return fs.readdirSync(from).map((name) => path.join(to, name));
}
