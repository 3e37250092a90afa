import { GROUP_NAMES } from '../src-main/base/settings.ts';
import { catalog } from '../src-main/mcp/catalog.ts';
import type { ListedTool } from '../src-main/mcp/listing.ts';

type Schema = {
  type?: string;
  enum?: unknown[];
  default?: unknown;
  description?: string;
  minimum?: number;
  maximum?: number;
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
};

function typeOf({ type, enum: choices, items, minimum, maximum }: Schema): string {
  if (choices) return choices.map((choice) => `\`${choice}\``).join(', ');
  if (items) return `list of ${typeOf(items)}`;
  const range = [minimum !== undefined && `from ${minimum}`, maximum !== undefined && `to ${maximum}`];
  return [type, ...range].filter(Boolean).join(' ');
}

function argumentRows({ properties = {}, required = [] }: Schema, prefix = ''): string[] {
  return Object.entries(properties).flatMap(([name, schema]) => {
    const need = required.includes(name)
      ? 'required'
      : schema.default === undefined
        ? ''
        : `default \`${schema.default}\``;
    const notes = [need, schema.description?.replaceAll('|', '\\|')].filter(Boolean).join('. ');
    return [
      `| \`${prefix}${name}\` | ${typeOf(schema)} | ${notes} |`,
      ...argumentRows(schema.items ?? schema, `${prefix}${name}.`),
    ];
  });
}

function section({ name, description, inputSchema, annotations }: ListedTool): string {
  const effect = annotations.readOnlyHint
    ? 'Reads.'
    : annotations.destructiveHint
      ? 'Can remove or overwrite.'
      : 'Writes.';
  const rows = argumentRows(inputSchema as Schema);
  const table =
    rows.length > 0 ? ['| Argument | Type | Notes |', '| --- | --- | --- |', ...rows].join('\n') : 'No arguments.';
  return `### ${name}\n\n${description} _${effect}_\n\n${table}`;
}

const INTRODUCTION = `# Tool reference

Generated from the tools' declarations; \`npm run docs\` renews it. The pages on the [brain](brain.md),
[brand](brand.md), [team](team.md) and [design](design.md) tools describe results and limits.

A result is in \`structuredContent\`, and again as JSON text; with an image, only as text. A failure has \`isError\` and
\`{ "error": { "code", "message", "fix" } }\`; the design tools keep the Brings envelope instead. Times are ISO 8601.
Lists, objects and numbers that arrive as JSON strings are understood, except by the ten original Brings tools.
An unknown argument is refused by name.`;

export function toolReference(): string {
  const surfaces = GROUP_NAMES.flatMap((name) => [`## Surface: ${name}`, ...catalog()[name].tools.map(section)]);
  return `${[INTRODUCTION, ...surfaces].join('\n\n')}\n`;
}
