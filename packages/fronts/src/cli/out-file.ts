import fs from 'node:fs';
import path from 'node:path';
import { isObject, type Success, stringifyJson, type Tool } from '@toolcharter/runtime';
import { causeOf } from './read-bytes.ts';
import { UsageError } from './usage-error.ts';

/** Refuses, before anything is sent, a file that could not be written. */
export function checkOutFile(file: string, cwd: string): void {
  const whole = path.resolve(cwd, file);
  try {
    const found = fs.statSync(whole, { throwIfNoEntry: false });
    if (found?.isDirectory()) throw new Error('it is a folder');
    fs.accessSync(found ? whole : path.dirname(whole), fs.constants.W_OK);
  } catch (error) {
    throw new UsageError(`Cannot write "${file}": ${causeOf(error)}.`, 'out-file');
  }
}

/** A result as a file holds it: bytes and text as they came, anything else as JSON. */
export function contentOf({ data, meta }: Success, { output: { text } }: Tool): Buffer {
  const value = text !== undefined && isObject(data) ? data[text] : data;
  if (typeof value !== 'string') return Buffer.from(`${stringifyJson(value, 2)}\n`);
  return Buffer.from(value, meta.encoding ?? 'utf8');
}

/** Saves a result, and returns one that names the file. A write is done even if that fails, so its result is kept. */
export function save(file: string, result: Success, tool: Tool, cwd: string): Success {
  const content = contentOf(result, tool);
  try {
    fs.writeFileSync(path.resolve(cwd, file), content);
  } catch (error) {
    if (tool.effect === 'read') throw new UsageError(`Cannot write "${file}": ${causeOf(error)}.`, 'out-file');
    const warning = `Cannot write "${file}" (${causeOf(error)}), so the result is here.`;
    return { ...result, meta: { ...result.meta, warnings: [...(result.meta.warnings ?? []), warning] } };
  }
  const { encoding: _, ...meta } = result.meta;
  return { ok: true, data: { file, bytes: content.length }, meta };
}
