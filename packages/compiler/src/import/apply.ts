import fs from 'node:fs';
import path from 'node:path';

/** A change to files: the new content by path, or `null` to remove one. */
export type Edits = Map<string, string | Buffer | null>;

function removeIfEmpty(folder: string): void {
  if (!fs.existsSync(folder) || fs.readdirSync(folder).length > 0) return;
  fs.rmdirSync(folder);
  removeIfEmpty(path.dirname(folder));
}

/** Makes the edits, all or none. Everything is first written to a scratch folder, then moved into place. */
export function applyEdits(edits: Edits, cwd: string, dir: string): void {
  if (edits.size === 0) return;
  const undo: (() => void)[] = [];
  const makeFolder = (folder: string): void => {
    const made = fs.mkdirSync(folder, { recursive: true });
    if (made) undo.push(() => fs.rmSync(made, { recursive: true, force: true }));
  };
  const move = (from: string, to: string): void => {
    fs.renameSync(from, to);
    undo.push(() => fs.renameSync(to, from));
  };
  makeFolder(path.resolve(cwd, dir));
  const scratch = fs.mkdtempSync(path.resolve(cwd, dir, '.import-'));
  try {
    const steps = [...edits].map(([file, content], index) => {
      const staged = path.join(scratch, String(index));
      if (content !== null) fs.writeFileSync(staged, content);
      return { target: path.resolve(cwd, file), staged, content };
    });
    for (const { target, staged, content } of steps) {
      const exists = fs.statSync(target, { throwIfNoEntry: false })?.isFile();
      if (exists) move(target, `${staged}.old`);
      if (content === null) continue;
      makeFolder(path.dirname(target));
      move(staged, target);
    }
  } catch (error) {
    for (const step of undo.reverse()) step();
    fs.rmSync(scratch, { recursive: true, force: true });
    throw error;
  }
  fs.rmSync(scratch, { recursive: true });
  for (const [file, content] of edits) if (content === null) removeIfEmpty(path.dirname(path.resolve(cwd, file)));
}
