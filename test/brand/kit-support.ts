import { readFileSync } from 'node:fs';
import { bundledFile } from '../../src-main/brand/kit.ts';

export const LOGO = `<svg xmlns="http://www.w3.org/2000/svg" width="120" height="30"><rect width="70" height="30" fill="#222222"/>
<circle cx="90" cy="15" r="15" fill="#0a7d55"/><rect x="108" width="8" height="30" fill="#e8590c"/></svg>`;

export const FAMILY = 'Harbourly Text';

/** A real font under a family name that nothing else has. */
export function ownFont() {
  const wide = (text: string) => Buffer.from(text, 'utf16le').swap16().toString('latin1');
  const font = readFileSync(bundledFile('fonts/JetBrainsMono-Regular.ttf'), 'latin1')
    .replaceAll(wide('JetBrains Mono'), wide(FAMILY))
    .replaceAll(wide('JetBrainsMono'), wide('HarbourlyText'));
  return Buffer.from(font, 'latin1');
}
