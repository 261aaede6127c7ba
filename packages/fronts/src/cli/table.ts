import { isObject, type Json, stringifyJson } from '@toolcharter/runtime';
import stringWidth from 'string-width';
import { gridOf } from './grid.ts';
import type { CliHost } from './host.ts';
import { emphasis, neutral } from './print.ts';

/** A cell is cut to this many columns, so that one long text does not push the others off the screen. */
const WIDEST = 80;
const NARROWEST = 12;
const GAP = '  ';

function textOf(value: Json | undefined): string {
  return typeof value === 'string' ? value : value === undefined || value === null ? '' : stringifyJson(value);
}

const graphemes = new Intl.Segmenter();

function cut(text: string, width: number): string {
  // No character that a terminal draws is this many code units to the column, so the rest need not be measured.
  const start = text.slice(0, width * 16);
  if (start === text && stringWidth(text) <= width) return text;
  let kept = '';
  let room = width - 1;
  for (const { segment } of graphemes.segment(start)) {
    room -= stringWidth(segment);
    if (room < 0) break;
    kept += segment;
  }
  return `${kept}…`;
}

const pad = (text: string, width: number): string => text + ' '.repeat(Math.max(0, width - stringWidth(text)));

/** Rows in aligned columns. On a terminal the widest columns shrink until the table fits. */
export function table(rows: Json[], host: Pick<CliHost, 'env' | 'stdout'>): string {
  const { columns, cells } = gridOf(rows);
  if (columns.length === 0) return '';
  const lines = [columns, ...cells].map((row) => row.map((value) => cut(neutral(textOf(value)), WIDEST)));
  const widths = columns.map((_, at) => lines.reduce((most, row) => Math.max(most, stringWidth(row[at] ?? '')), 0));
  const room = (host.stdout.columns || Infinity) - GAP.length * (columns.length - 1);
  let cap = WIDEST;
  while (cap > NARROWEST && widths.reduce((sum, width) => sum + Math.min(width, cap), 0) > room) cap--;
  const [header = '', ...body] = lines.map((row) =>
    row
      .map((text, at) => pad(cut(text, cap), Math.min(widths[at] ?? 0, cap)))
      .join(GAP)
      .trimEnd(),
  );
  return `${[emphasis(host)(header), ...body].join('\n')}\n`;
}

/** One value in full: an object as a line for each field, and text with its line breaks. */
export function record(value: Json, host: CliHost): string {
  const block = (each: Json): string => neutral(textOf(each).replaceAll('\r\n', '\n'), '\n\t').trimEnd();
  if (!isObject(value)) return `${block(value)}\n`;
  const fields = Object.entries(value).map(([name, each]) => [neutral(name), block(each)] as const);
  const width = fields.reduce((most, [name]) => Math.max(most, stringWidth(name)), 0);
  const bold = emphasis(host);
  const indent = `\n${' '.repeat(width)}${GAP}`;
  return fields.map(([name, text]) => `${bold(pad(name, width))}${GAP}${text.replaceAll('\n', indent)}\n`).join('');
}
