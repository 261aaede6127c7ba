import fs from 'node:fs';
import { expect, test } from 'vitest';
import { execute, generatedDepot } from './generated.ts';

/** What is typed before Tab, and the last words of the line afterwards. */
const CASES = [
  ['par', 'parcels'],
  ['parcels cr', 'parcels create'],
  ['parcels create --frag', 'parcels create --fragile'],
  ['parcels create --address.ci', 'parcels create --address.city'],
  ['parcels create --speed sl', 'parcels create --speed slow'],
  ['parcels create --speed sa', 'parcels create --speed same day'],
  ['parcels list --format=ya', 'parcels list --format=yaml'],
  ['--human parcels li', '--human parcels list'],
  ['labels get --out-file package.j', 'labels get --out-file package.json'],
  ['parcels create --input @package.j', 'parcels create --input @package.json'],
  ['parcels get --fields wei', 'parcels get --fields weight'],
  ['auth st', 'auth status'],
  ['auth login --store k', 'auth login --store keyring'],
];

// zsh's pseudo-terminal presses the keys. The completed line is then run with `record` in front, which saves its words.
const DRIVER = `
zmodload zsh/zpty
zpty shell $1
zpty -w shell $2
zpty -w shell 'record() { shift; echo "$*" >> lines; echo done$((1+1)); }; record x ready'
zpty -r shell seen '*done2*'
for typed in "\${@:3}"; do
  zpty -wn shell "depot $typed"$'\\t\\C-a'"record "$'\\r'
  zpty -r shell seen '*done2*'
done
zpty -d shell`;

test.each([
  ['bash --norc', 'unset HISTFILE; eval "$(depot completion bash)"'],
  ['zsh -f', 'bindkey -e; autoload compinit; compinit -uD; source <(depot completion zsh)'],
])('Tab completes in %s', async (shell, load) => {
  const { cwd, env } = await generatedDepot();
  const args = ['-fc', DRIVER, 'driver', shell, load, ...CASES.map(([typed]) => typed)];
  expect(await execute('zsh', args, { cwd, env: { ...env, TERM: 'xterm' }, timeout: 90_000 })).toMatchObject({
    code: 0,
  });
  expect(fs.readFileSync(`${cwd}/lines`, 'utf8').trim().split('\n')).toEqual([
    'ready',
    ...CASES.map(([, line]) => line),
  ]);
});

test('Tab completes in fish', async () => {
  const { cwd, env } = await generatedDepot();
  for (const [typed, line] of CASES) {
    const script = `depot completion fish | source; complete -C "depot ${typed}"`;
    const { stdout } = await execute('fish', ['--no-config', '-c', script], { cwd, env });
    expect(typed.replace(/\S+$/, stdout.trim().split('\t')[0])).toBe(line);
  }
});
