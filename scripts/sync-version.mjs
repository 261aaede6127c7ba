// The root package is the command as one tarball. Changesets does not see it, so it follows the command's version.
import fs from 'node:fs';

const read = (file) => JSON.parse(fs.readFileSync(file, 'utf8'));
const { version } = read('apps/toolcharter/package.json');
fs.writeFileSync('package.json', `${JSON.stringify({ ...read('package.json'), version }, null, 2)}\n`);
