import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readSettings } from '../../src-main/base/environment.ts';
import { AppError } from '../../src-main/base/errors.ts';
import { parseServerAddress } from '../../src-main/base/http/address.ts';
import { readEvents } from '../../src-main/base/http/messages.ts';
import { readBridgeSettings } from '../../src-main/bridge/bridge-settings.ts';

// Reading settings opens no connection, so these addresses are only strings.
const read = (given: Record<string, string>) => {
  const variables = { BRAIN_API_KEY: ' key ', BRAIN_COMPANY_ID: ' co ', ...given };
  return readBridgeSettings(variables, readSettings(variables, '/'));
};

describe("brain-mcp's settings", () => {
  test.for([
    [{}, 'https://brain.inite.ai/mcp/co'],
    [{ BRAIN_BASE_URL: ' https://host.test/p// ' }, 'https://host.test/p/mcp/co'],
    [
      { BRAIN_MCP_URL: 'https://host.test/x/?a=1', BRAIN_COMPANY_ID: '?', BRAIN_BASE_URL: '' },
      'https://host.test/x/?a=1',
    ],
    [{ BRAIN_MCP_URL: ' ', BRAIN_BASE_URL: 'http://localhost:3000' }, 'http://localhost:3000/mcp/co'],
    [{ BRAIN_BASE_URL: 'http://host.test', BRAIN_ALLOW_HTTP: '1' }, 'http://host.test/mcp/co'],
  ] as const)('%j gives %s', ([variables, url]) => {
    expect(read(variables)).toEqual({ url: new URL(url), key: 'key', timeoutMs: 60_000 });
  });

  test.for([
    [{ BRAIN_API_KEY: ' ', BRAIN_MCP_URL: 'nonsense' }, 'BRAIN_API_KEY'],
    [{ BRAIN_API_KEY: 'hush\nhush' }, 'BRAIN_API_KEY'],
    [{ BRAIN_MCP_URL: 'hush', BRAIN_COMPANY_ID: '' }, 'BRAIN_MCP_URL'],
    [{ BRAIN_MCP_URL: 'https://me:hush@host.test' }, 'BRAIN_MCP_URL'],
    [{ BRAIN_COMPANY_ID: '', BRAIN_BASE_URL: '' }, 'BRAIN_COMPANY_ID'],
    [{ BRAIN_COMPANY_ID: '../x' }, 'BRAIN_COMPANY_ID'],
    [{ BRAIN_COMPANY_ID: 'c'.repeat(65) }, 'BRAIN_COMPANY_ID'],
    [{ BRAIN_BASE_URL: '' }, 'BRAIN_BASE_URL'],
    [{ BRAIN_BASE_URL: 'host.test:3000' }, 'BRAIN_BASE_URL'],
    [{ BRAIN_BASE_URL: 'http://127.0.0.1.host.test' }, 'BRAIN_ALLOW_HTTP'],
    [{ BRAIN_TIMEOUT_MS: '30s' }, 'BRAIN_TIMEOUT_MS'],
  ] as const)('%j is refused, naming %s and no secret', ([variables, name]) => {
    expect(() => read(variables)).toThrow(
      expect.toSatisfy((error) => JSON.stringify(error).includes(name) && !JSON.stringify(error).includes('hush')),
    );
  });
});

describe('BRAIN_URL', () => {
  test('the base and the endpoint name the same server, under any prefix', () => {
    const segment = fc.stringMatching(/^[a-z0-9]{4,8}$/);
    const slashes = fc.constantFrom('', '/', '//');
    fc.assert(
      fc.property(fc.array(segment, { maxLength: 3 }), segment, slashes, (prefix, company, end) => {
        const base = ['https://host.test', ...prefix].join('/');
        const [bare, named] = [base, `${base}/mcp/${company}`].map((url) => parseServerAddress(url + end));
        expect([bare!.name, bare!.endpoint.href, bare!.company]).toEqual([base, `${base}/mcp`, undefined]);
        expect([named!.base, named!.endpoint.href, named!.company]).toEqual([
          bare!.base,
          `${base}/mcp/${company}`,
          company,
        ]);
      }),
      { seed: 7 },
    );
  });

  test('any text gives an address on its own origin, or a settings error', () => {
    const text = fc.oneof(fc.string(), fc.webUrl({ withQueryParameters: true, withFragments: true }));
    fc.assert(
      fc.property(text, (url) => {
        try {
          return parseServerAddress(url).endpoint.origin === new URL(url).origin;
        } catch (error) {
          return error instanceof AppError;
        }
      }),
      { seed: 7 },
    );
  });
});

test('an event stream gives the same messages wherever the network cuts it', async () => {
  const texts = fc.array(fc.string({ unit: 'grapheme' }), { maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(texts, fc.integer({ min: 1, max: 9 }), fc.constantFrom('\n', '\r\n'), async (all, size, end) => {
      const messages = all.map((text) => ({ jsonrpc: '2.0', method: 'note', params: { text } }));
      const events = messages.map((message) => `: hello${end}data: ${JSON.stringify(message)}${end}${end}`);
      const bytes = Buffer.from(events.join(''));
      const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, n) =>
        bytes.subarray(n * size, (n + 1) * size),
      );
      const seen: unknown[] = [];
      await readEvents({ body: chunks } as any, (message) => seen.push(message));
      expect(seen).toEqual(messages);
    }),
    { seed: 7, numRuns: 50 },
  );
});
