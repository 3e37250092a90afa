import { crc32 } from 'node:zlib';
import fc from 'fast-check';
import { PNG } from 'pngjs';
import { afterAll, describe, expect } from 'vitest';
import { withoutComments } from '../../src-main/brand/comments.ts';
import { withoutMetadata } from '../../src-main/brand/document/metadata.ts';
import { Studio } from '../../src-main/brand/studio.ts';
import { test } from '../support/fixtures.ts';
import { describeWith } from '../support/parts.ts';
import { pagesOf, pdftotext, png, write } from './support.ts';

const studio = new Studio('unused');
afterAll(() => studio.close());

const who = (cwd = '.', settings = {}) => ({ cwd, settings });
const memo = (markdown: string) => ({ template: 'memo', title: 'Offer', markdown, mode: 'strict' }) as const;
const bodyOf = async (markdown: string) => (await studio.preview(memo(markdown), who())).html.split('<body>')[1]!;
const lint = async (text: string) => (await studio.lint({ text, mode: 'strict' }, who())).findings;

describe('comments', () => {
  test.for([
    '<!-- NOTE -->',
    'Text <!--NOTE--> text',
    '<!---\nFirst\n\nNOTE\n--->',
    'Text <!-- first\n\n## NOTE\n\n--> text',
    '<div><!-- NOTE --></div>',
    '> - <!-- NOTE -->',
    '| a |\n|-|\n| <!-- NOTE --> |',
    '## Terms <!-- NOTE -->',
    '[//]: # (NOTE)',
    '[//]: # "NOTE"',
    '[//]: # (first\nNOTE)',
    'Text\n[//]: # (NOTE (really))',
    '[comment]: <> (NOTE)',
    '[draft]: https://x.test/internal "NOTE"',
    'Text %%NOTE%% text',
    '%%\nFirst\n\nNOTE\n%%',
    '{/* NOTE */}',
    'Text {>> NOTE <<}',
    '{% comment %}\nNOTE\n{% endcomment %}',
    '{::comment}NOTE{:/comment}',
    '{# NOTE #}',
  ])('%j is neither printed nor linted, and what follows is both', async (comment) => {
    for (const ending of ['\n', '\r\n']) {
      const text = `Before.\n\n${comment.replace('NOTE', 'we are a bank')}\n\nA seamless day.`.replaceAll('\n', ending);
      const { html, findings } = await studio.preview(memo(text), who());

      expect(html.split('<body>')[1]).toMatch(/Before\..*A seamless day/s);
      expect(html).not.toContain('we are a bank');
      expect(findings).toMatchObject([{ match: 'seamless', line: text.split('\n').length, column: 3 }]);
      expect(await lint(text)).toEqual(findings);
    }
  });

  test.for([
    '`<!-- a -->`',
    '```\n%% a %%\n```',
    '    <!-- a -->',
    '\\<!-- a -->',
    'Up 5%% and 6%%',
    'Type <!-- to start',
    '# A {#a}',
  ])('%j has no comment', async (text) => expect((await withoutComments(text)).text).toBe(text));

  test('a comment cannot hide printed words from lint, nor be lost to a fix', async () => {
    expect(await lint('We are a <!-- x --> ba<!-- y -->nk.')).toMatchObject([{ severity: 'error' }]);
    expect((await lint('We uti<!-- x -->lize it.'))[0]).not.toHaveProperty('replacement');
  });

  test('front matter fields and bracketed labels are printed, and so linted', async () => {
    const text = '---\nauthor: Frame Bank\n---\n[Claim]: risk-free';
    expect(await bodyOf(text)).toMatch(/Frame Bank.*risk-free/);
    expect((await lint(text)).map(({ match }) => match)).toEqual(['Frame Bank', 'risk-free']);
  });

  test('a row that is commented out leaves its table whole, and an empty comment parts two lists', async () => {
    expect(await bodyOf('| a |\n|-|\n| b |\n<!-- | c | -->\n| d |')).not.toContain('| d');
    expect(await bodyOf('1. a\n\n<!-- -->\n\n1. b')).not.toMatch(/2\.<|!--/);
  });

  test('one that is never closed hides the rest, with a warning', async () => {
    const { html, warnings } = await studio.preview(memo('Shown.\n\n<!-- our floor is 8,000'), who());
    expect(html).not.toContain('8,000');
    expect(warnings).toMatchObject([{ code: 'comment.unclosed' }]);
  });

  test('every character that is left keeps its place in the source', async () => {
    const piece = fc.constantFrom('<!--', '-->', '%%', '`', 'a', ' ', '\n', '\n\n', '|', '{/*', '*/}', '[//]: # ');
    await fc.assert(
      fc.asyncProperty(fc.array(piece, { maxLength: 20 }), async (pieces) => {
        const source = pieces.join('');
        const { text, toSource } = await withoutComments(source);
        expect([...text].map((_, at) => source[toSource(at)]).join('')).toBe(text);
      }),
      { seed: 7, numRuns: 500 },
    );
  });
});

const PLACE = 'GPS 45.5017N 73.5673W';
/** 32 by 16 pixels: red on the left and blue on the right. */
const JPEG = Buffer.from(
  '/9j/4AAQSkZJRgABAQEASABIAAD/2wBDAAIBAQEBAQIBAQECAgICAgQDAgICAgUEBAMEBgUGBgYFBgYGBwkIBgcJBwYGCAsICQoKCgoKBggLDA' +
    'sKDAkKCgr/2wBDAQICAgICAgUDAwUKBwYHCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgr/wgARCAAQ' +
    'ACADASIAAhEBAxEB/8QAFQABAQAAAAAAAAAAAAAAAAAAAAf/xAAWAQEBAQAAAAAAAAAAAAAAAAAJBwj/2gAMAwEAAhADEAAAAYuJTv6QhVDX/8' +
    'QAFBABAAAAAAAAAAAAAAAAAAAAMP/aAAgBAQABBQIP/8QAFBEBAAAAAAAAAAAAAAAAAAAAEP/aAAgBAwEBPwE//8QAFBEBAAAAAAAAAAAAAAAA' +
    'AAAAEP/aAAgBAgEBPwE//8QAFBABAAAAAAAAAAAAAAAAAAAAMP/aAAgBAQAGPwIP/8QAFBABAAAAAAAAAAAAAAAAAAAAMP/aAAgBAQABPyEP/9' +
    'oADAMBAAIAAwAAABAAD//EABQRAQAAAAAAAAAAAAAAAAAAABD/2gAIAQMBAT8QP//EABQRAQAAAAAAAAAAAAAAAAAAABD/2gAIAQIBAT8QP//E' +
    'ABQQAQAAAAAAAAAAAAAAAAAAADD/2gAIAQEAAT8QD//Z',
  'base64',
);
const WEBP = Buffer.from('UklGRhoAAABXRUJQVlA4TA0AAAAvAAAAEAcQERGIiP4HAA==', 'base64');

const exif = (orientation: number) =>
  Buffer.concat([
    Buffer.from(`4d4d002a000000080001011200030000000100${`0${orientation}`}000000000000`, 'hex'),
    Buffer.from(PLACE),
  ]);

function photo(orientation: number) {
  const segment = (code: number, ...parts: (string | Buffer)[]) => {
    const data = Buffer.concat(parts.map((part) => Buffer.from(part)));
    return Buffer.concat([Buffer.of(0xff, code, 0, data.length + 2), data]);
  };
  const notes = [
    segment(0xe1, 'Exif\0\0', exif(orientation)),
    segment(0xe1, 'http://ns.adobe.com/xap/1.0/\0', PLACE),
    segment(0xed, PLACE),
    segment(0xfe, PLACE),
  ];
  return Buffer.concat([JPEG.subarray(0, 2), ...notes, JPEG.subarray(2), Buffer.from(PLACE)]);
}

describeWith('poppler', pdftotext, "a picture's metadata", () => {
  /** Where the red half lies, seen from the blue half. */
  async function redSide(pdf: Uint8Array) {
    const [page] = await studio.pictures(pdf, { scale: 1 });
    const { data, width } = PNG.sync.read(Buffer.from(page!.png));
    const centre = (channel: number) => {
      const places = [...Array(data.length / 4).keys()].filter((at) =>
        [0, 1, 2].every((own) => (own === channel ? data[at * 4 + own]! > 235 : data[at * 4 + own]! < 20)),
      );
      const mean = (values: number[]) => values.reduce((a, b) => a + b) / values.length;
      return { x: mean(places.map((at) => at % width)), y: mean(places.map((at) => Math.floor(at / width))) };
    };
    const [red, blue] = [centre(0), centre(2)];
    if (Math.abs(red.x - blue.x) > Math.abs(red.y - blue.y)) return red.x < blue.x ? 'left' : 'right';
    return red.y < blue.y ? 'top' : 'bottom';
  }

  test.for(
    ['left', 'right', 'right', 'left', 'top', 'top', 'bottom', 'bottom'].map((side, at) => [at + 1, side] as const),
  )('is in neither the PDF nor the preview, and orientation %i is upright', async ([orientation, side], { folder }) => {
    write(folder, 'site.jpg', photo(orientation));
    const { bytes, warnings } = await studio.pdf(memo('![Site](site.jpg)'), who(folder));
    const { html } = await studio.preview(memo('![Site](site.jpg)'), who(folder));

    expect(warnings).toEqual([]);
    expect(Buffer.from(bytes).toString('latin1')).not.toMatch(/GPS 45|Exif/);
    expect(Buffer.from(/image\/jpeg;base64,([^"]+)/.exec(html)![1]!, 'base64').toString('latin1')).not.toMatch(
      /GPS|Exif/,
    );
    expect(await redSide(bytes)).toBe(side);
  });

  test('leaves a logo too, which stays upright', async ({ folder }) => {
    write(folder, 'logo.jpg', photo(6));
    write(folder, 'brand.css', ':root { --accent: #444 }');
    const { bytes } = await studio.pdf(
      memo('<!-- floor: 8,000 -->\n\nText.'),
      who(folder, { FRAME_BRAND_DIR: folder }),
    );

    expect(Buffer.from(bytes).includes(PLACE)).toBe(false);
    expect(pagesOf(bytes)[0]).not.toContain('8,000');
    expect(await redSide(bytes)).toBe('top');
  });
});

test('PNG, WebP and SVG lose their metadata and nothing else', () => {
  const chunk = (name: string, data: Buffer) => {
    const whole = Buffer.concat([Buffer.alloc(4), Buffer.from(name), data, Buffer.alloc(4)]);
    whole.writeUint32BE(data.length);
    whole.writeUint32BE(crc32(whole.subarray(4, -4)), whole.length - 4);
    return whole;
  };
  const plain = png(3, 2);
  const notes = [chunk('tEXt', Buffer.from(PLACE)), chunk('eXIf', exif(6))];
  expect(withoutMetadata(Buffer.concat([plain.subarray(0, 33), ...notes, plain.subarray(33)]))).toEqual({
    bytes: plain,
    orientation: 6,
  });

  const webp = Buffer.concat([WEBP, Buffer.from('EXIF'), Buffer.of(exif(3).length, 0, 0, 0), exif(3), Buffer.of(0)]);
  webp.writeUint32LE(webp.length - 8, 4);
  expect(withoutMetadata(webp)).toEqual({ bytes: WEBP, orientation: 3 });

  const svg = (inner: Buffer, more = '') =>
    `<svg>${more}<text>é</text><image href="data:image/jpeg;base64,${inner.toString('base64')}"/></svg>`;
  expect(
    withoutMetadata(Buffer.from(svg(photo(1), `<!-- ${PLACE} --><metadata>${PLACE}</metadata>`))).bytes.toString(),
  ).toBe(svg(withoutMetadata(JPEG).bytes));
});

test('a JPEG that is cut anywhere gives no metadata away', () => {
  const whole = photo(6);
  for (let length = 2; length < whole.length; length++)
    expect(withoutMetadata(whole.subarray(0, length)).bytes.includes('GPS')).toBe(false);
});

test.for([
  'API_KEY=hunter2secret\nB=2',
  'hunter2secret: a\nb: c',
  'a: *hunter2secret',
  'a: "b" hunter2secret\n]',
  'a: !hunter2secret! b',
  'a: |hunter2secret',
])('an error about a file that holds %j gives a place and none of it', async (text, { client, folder }) => {
  for (const [name, input] of [
    ['frame_brand_tokens_check', { css_path: write(folder, '.env', text) }],
    ['frame_brand_tokens_check', { brand_md_path: write(folder, 'a.yaml', text) }],
    ['frame_brand_tokens_check', { brand_md_path: '.env' }],
    ['frame_brand_lint', { text: 'a', rules_path: '.env' }],
    ['brings_inspect_document', { path: '.env' }],
  ] as const) {
    const result = await client.callTool({ name, arguments: input });
    expect(result.isError).toBe(true);
    expect(JSON.stringify(result)).not.toContain('hunter2');
  }
});
