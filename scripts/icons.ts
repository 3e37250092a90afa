// Draws assets/icons. Run `npx tsx scripts/icons.ts` after changing a shape, and commit the result.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { initWasm, Resvg } from '@resvg/resvg-wasm';
import { packagePath } from '../src-main/base/paths.ts';
import type { AppState } from '../src-main/panel/app-state.ts';

const ACCENT = '#3451d1';
const corners =
  '<path d="M3 8V5a2 2 0 0 1 2-2h3M16 3h3a2 2 0 0 1 2 2v3M21 16v3a2 2 0 0 1-2 2h-3M8 21H5a2 2 0 0 1-2-2v-3"/>';
const dot = (x: number, y: number, radius: number): string =>
  `<circle cx="${x}" cy="${y}" r="${radius}" fill="currentColor" stroke="none"/>`;

/** macOS draws tray icons in one colour, so each state has a shape of its own. */
const STATES: Record<AppState, { shape: string; tile: string }> = {
  ready: { shape: corners + dot(12, 12, 3.8), tile: ACCENT },
  starting: { shape: corners + [7, 12, 17].map((x) => dot(x, 12, 1.6)).join(''), tile: '#667085' },
  'sign-in': { shape: '<circle cx="12" cy="7.5" r="4"/><path d="M4 21a8 6.5 0 0 1 16 0"/>', tile: '#b45309' },
  attention: { shape: `<path d="M12 3 22 21H2ZM12 10v3.5"/>${dot(12, 17.3, 1.3)}`, tile: '#c0262d' },
};

const svg = (content: string): string =>
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24">${content}</svg>\n`;

const glyph = (shape: string, colour: string, scale: number): string =>
  `<g transform="translate(12 12) scale(${scale}) translate(-12 -12)" color="${colour}" fill="none" stroke="${colour}"
  stroke-width="2.4" stroke-linecap="round" stroke-linejoin="round">${shape}</g>`;

const onTile = (shape: string, fill: string, margin = 0): string => {
  const side = 24 - 2 * margin;
  const tile = `<rect x="${margin}" y="${margin}" width="${side}" height="${side}" rx="${side * 0.225}" fill="${fill}"/>`;
  return tile + glyph(shape, '#fff', (side / 24) * (margin ? 0.66 : 0.75));
};

const png = (source: string, size: number): Buffer =>
  Buffer.from(new Resvg(source, { fitTo: { mode: 'width', value: size } }).render().asPng());

/** A Windows icon is a directory of PNG files. */
function ico(source: string, sizes: number[]): Buffer {
  const images = sizes.map((size) => ({ size, bytes: png(source, size) }));
  let offset = 6 + 16 * images.length;
  const directory = images.map(({ size, bytes }) => {
    const entry = Buffer.from([size % 256, size % 256, 0, 0, 1, 0, 32, 0, ...new Array(8).fill(0)]);
    entry.writeUInt32LE(bytes.length, 8);
    entry.writeUInt32LE(offset, 12);
    offset += bytes.length;
    return entry;
  });
  return Buffer.concat([
    Buffer.from([0, 0, 1, 0, images.length, 0]),
    ...directory,
    ...images.map(({ bytes }) => bytes),
  ]);
}

/** A macOS icon is a chunk that holds a chunk for each size. */
function icns(source: string): Buffer {
  const chunk = (type: string, bytes: Buffer): Buffer => {
    const header = Buffer.from(type.padEnd(8));
    header.writeUInt32BE(bytes.length + 8, 4);
    return Buffer.concat([header, bytes]);
  };
  const sizes = { ic11: 32, ic12: 64, ic07: 128, ic08: 256, ic09: 512, ic10: 1024 };
  return chunk('icns', Buffer.concat(Object.entries(sizes).map(([type, size]) => chunk(type, png(source, size)))));
}

await initWasm(readFileSync(packagePath('node_modules', '@resvg', 'resvg-wasm', 'index_bg.wasm')));
mkdirSync(packagePath('assets', 'icons', 'tray'), { recursive: true });
const save = (name: string, content: string | Buffer): void =>
  writeFileSync(packagePath('assets', 'icons', name), content);

const fullTile = svg(onTile(STATES.ready.shape, ACCENT));
// Apple's grid leaves a tenth of the canvas free on each side.
const dockTile = svg(onTile(STATES.ready.shape, ACCENT, 2.35));
save('icon.svg', fullTile);
save('icon.png', png(dockTile, 1024));
save('icon.icns', icns(dockTile));
save('icon.ico', ico(fullTile, [16, 24, 32, 48, 64, 256]));

for (const [state, { shape, tile }] of Object.entries(STATES)) {
  const template = svg(glyph(shape, '#000', 1));
  const coloured = svg(onTile(shape, tile));
  save(`tray/${state}Template.png`, png(template, 16));
  save(`tray/${state}Template@2x.png`, png(template, 32));
  save(`tray/${state}.png`, png(coloured, 48));
  save(`tray/${state}.ico`, ico(coloured, [16, 20, 24, 32]));
}
