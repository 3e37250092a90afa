// A picture's file can say where and when it was taken, and by whom. Each reader here copies only the parts that draw
// the picture, so a kind of metadata that we do not know is dropped too. The pixels are never encoded again.

/** `exif` is the block that was taken out, which still says which way is up. */
type Stripped = { kept: Buffer[]; exif?: Buffer };

const [START_OF_SCAN, END_OF_IMAGE, COMMENT] = [0xda, 0xd9, 0xfe];
const JPEG_COLOUR_SEGMENT = /^(?:\xe2..ICC_PROFILE|\xee..Adobe)/s;
const PNG_CHUNK = /^(?:IHDR|PLTE|IDAT|IEND|tRNS|gAMA|cHRM|sRGB|iCCP|cICP|sBIT)$/;
const WEBP_CHUNK = /^(?:VP8[ LX]|ALPH|ANIM|ANMF|ICCP)$/;
const WEBP_METADATA_FLAGS = 0b1100;
const ORIENTATION_TAG = 0x112;

/** In compressed data, 0xff is followed by a zero or a restart marker. */
function nextMarker(bytes: Buffer, from: number): number {
  for (let at = bytes.indexOf(0xff, from); at !== -1; at = bytes.indexOf(0xff, at + 1)) {
    const code = bytes[at + 1] ?? 0;
    if (code !== 0 && code !== 0xff && (code < 0xd0 || code > 0xd7)) return at;
  }
  return bytes.length;
}

function jpeg(bytes: Buffer): Stripped {
  const stripped: Stripped = { kept: [bytes.subarray(0, 2)] };
  // Phones put further pictures and even video after the end, each with metadata of its own.
  for (let at = nextMarker(bytes, 2); at + 4 <= bytes.length && bytes[at + 1] !== END_OF_IMAGE; ) {
    const code = bytes.readUint8(at + 1);
    const end = at + 2 + bytes.readUint16BE(at + 2);
    const next = nextMarker(bytes, end);
    const opening = bytes.toString('latin1', at + 1, at + 16);
    const isNote = (code >= 0xe0 && code <= 0xef) || code === COMMENT;
    if (!isNote || JPEG_COLOUR_SEGMENT.test(opening))
      stripped.kept.push(bytes.subarray(at, code === START_OF_SCAN ? next : end));
    else if (opening.startsWith('Exif', 3)) stripped.exif ??= bytes.subarray(at + 4, end);
    at = next;
  }
  stripped.kept.push(Buffer.of(0xff, END_OF_IMAGE));
  return stripped;
}

function png(bytes: Buffer): Stripped {
  const stripped: Stripped = { kept: [bytes.subarray(0, 8)] };
  for (let at = 8, name = ''; at + 8 <= bytes.length && name !== 'IEND'; ) {
    const end = at + 12 + bytes.readUint32BE(at);
    name = bytes.toString('latin1', at + 4, at + 8);
    if (PNG_CHUNK.test(name)) stripped.kept.push(bytes.subarray(at, end));
    if (name === 'eXIf') stripped.exif = bytes.subarray(at + 8, end);
    at = end;
  }
  return stripped;
}

function webp(bytes: Buffer): Stripped {
  const header = Buffer.from(bytes.subarray(0, 12));
  const stripped: Stripped = { kept: [header] };
  for (let at = 12; at + 8 <= Math.min(bytes.length, 8 + bytes.readUint32LE(4)); ) {
    const [name, size] = [bytes.toString('latin1', at, at + 4), bytes.readUint32LE(at + 4)];
    const chunk = Buffer.from(bytes.subarray(at, at + 8 + size + (size % 2)));
    if (name === 'VP8X') chunk.writeUint8(chunk.readUint8(8) & ~WEBP_METADATA_FLAGS, 8);
    if (WEBP_CHUNK.test(name)) stripped.kept.push(chunk);
    if (name === 'EXIF') stripped.exif = chunk.subarray(8);
    at += chunk.length;
  }
  header.writeUint32LE(
    stripped.kept.reduce((size, part) => size + part.length, -8),
    4,
  );
  return stripped;
}

/** Comments, the metadata element, and the attributes in which editors name the author's files. */
const SVG_NOTE =
  /<!--.*?(?:-->|$)|<metadata\b[^<>]*\/>|<metadata\b.*?(?:<\/metadata>|$)|\s(?:sodipodi:(?:docname|docbase|absref)|inkscape:export-filename)="[^"]*"/gs;
const SVG_PICTURE = /(data:(?:image|img)\/[\w+]+;base64,)([^"')]+)/gi;

function svg(bytes: Buffer): Stripped {
  const text = bytes
    .toString('latin1')
    .replace(SVG_NOTE, '')
    .replace(SVG_PICTURE, (_, header: string, base64: string) => {
      const picture = Buffer.from(base64.replace(/&#\w+;/g, ''), 'base64');
      return header + withoutMetadata(picture).bytes.toString('base64');
    });
  return { kept: [Buffer.from(text, 'latin1')] };
}

/** From 1 to 8, as EXIF numbers them. */
function orientationIn(exif: Buffer): number {
  const tiff = exif.subarray(exif.toString('latin1', 0, 4) === 'Exif' ? 6 : 0);
  const read = (at: number, size: number): number =>
    at + size > tiff.length ? 0 : tiff[0] === 0x49 ? tiff.readUintLE(at, size) : tiff.readUintBE(at, size);
  const directory = read(4, 4);
  const entries = Array.from({ length: read(directory, 2) }, (_, index) => directory + 2 + 12 * index);
  const entry = entries.find((at) => read(at, 2) === ORIENTATION_TAG);
  const orientation = entry ? read(entry + 8, 2) : 1;
  return orientation >= 1 && orientation <= 8 ? orientation : 1;
}

const READERS: [signature: RegExp, read: (bytes: Buffer) => Stripped][] = [
  [/^\xff\xd8/, jpeg],
  [/^\x89PNG/, png],
  [/^RIFF....WEBP/s, webp],
  [/^(?:\xef\xbb\xbf)?[\s<]/, svg],
];

export function withoutMetadata(bytes: Buffer): { bytes: Buffer; orientation: number } {
  const read = READERS.find(([signature]) => signature.test(bytes.toString('latin1', 0, 12)))?.[1];
  const { kept, exif } = read?.(bytes) ?? { kept: [bytes] };
  return { bytes: Buffer.concat(kept), orientation: exif ? orientationIn(exif) : 1 };
}
