import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { typedCall } from '../../src-main/host/call.ts';

export type Connection = ReturnType<typeof withCalls>;

export function withCalls(client: Client) {
  const callTool = (name: string, input: any): Promise<any> => client.callTool({ name, arguments: { ...input } });
  return {
    client,
    /** The structured result of a call that must succeed. */
    call: typedCall(callTool) as (name: string, input?: object) => Promise<any>,
    /** The `code`, `message`, `fix` and whole `text` of a call that must fail. */
    async fail(name: string, input: object = {}): Promise<any> {
      const result = await callTool(name, input);
      if (!result.isError) throw new Error(`${name} succeeded: ${result.content[0].text}`);
      return { ...result.structuredContent?.error, text: result.content[0].text };
    },
  };
}
