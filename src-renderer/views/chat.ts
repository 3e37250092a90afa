// The client that draws a view: the call that the view shows, the client's theme, and the way to our tools.
import {
  App,
  applyDocumentTheme,
  applyHostStyleVariables,
  type McpUiHostContext,
} from '@modelcontextprotocol/ext-apps';
import { version } from '../../package.json';
import type { ErrorReport } from '../../src-main/base/errors.ts';
import { jsonOf, type ToolResult } from '../../src-main/base/tool.ts';
import type { InputOf, ResultOf, ToolName } from '../../src-main/host/call.ts';
import { ApiError } from '../kit/api-error.ts';

/** A long document may take more than the minute that the library allows. */
const CALL_LIMIT_MS = 600_000;

/** A tool's result. `images` are `data:` addresses. */
export type Outcome<Value> = { value: Value; images: string[] };

/** The model's call, which a view shows. */
export type Shown<Input, Value> = Outcome<Value> & { input: Input };

const app = new App({ name: 'Frame Companion', version }, { availableDisplayModes: ['inline'] });

function outcomeOf<Value>(result: ToolResult): Outcome<Value> | ApiError {
  const value = jsonOf(result) as (Value & { error?: ErrorReport }) | undefined;
  if (result.isError || !value) {
    const message = result.content.find((part) => part.type === 'text')?.text ?? 'The result cannot be shown.';
    return new ApiError(value?.error ?? { code: 'tool.failed', message, fix: '' });
  }
  const images = result.content.flatMap((part) =>
    part.type === 'image' ? `data:${part.mimeType};base64,${part.data}` : [],
  );
  return { value, images };
}

/** A failure is thrown as an `ApiError`. */
export async function callTool<Name extends ToolName>(
  name: Name,
  input: InputOf<Name>,
): Promise<Outcome<ResultOf<Name>>> {
  const result = await app.callServerTool({ name, arguments: input }, { timeout: CALL_LIMIT_MS });
  const outcome = outcomeOf<ResultOf<Name>>(result as ToolResult);
  if (outcome instanceof ApiError) throw outcome;
  return outcome;
}

const told: string[] = [];

/** The model sees none of a view's calls, and would go on from what is no longer so. Each update replaces the last. */
export function tellModel(whatTheUserDid: string): void {
  told.push(`In the view, the user ${whatTheUserDid}`);
  if (!app.getHostCapabilities()?.updateModelContext) return;
  app.updateModelContext({ content: [{ type: 'text', text: told.join('\n') }] }).catch(() => {});
}

function followTheme({ theme, styles }: McpUiHostContext = {}): void {
  if (theme) applyDocumentTheme(theme);
  if (styles?.variables) applyHostStyleVariables(styles.variables);
}

/** The model's call, once it has ended. Rejects if it failed or was cancelled. */
export function connect(): Promise<Shown<object, object>> {
  return new Promise((resolve, reject) => {
    let input = {};
    app.addEventListener('toolinput', (call) => {
      // Some models send null for what they leave out.
      input = Object.fromEntries(Object.entries(call.arguments ?? {}).filter(([, value]) => value !== null));
    });
    app.addEventListener('toolresult', (result) => {
      const outcome = outcomeOf<object>(result as ToolResult);
      if (outcome instanceof ApiError) reject(outcome);
      else resolve({ ...outcome, input });
    });
    app.addEventListener('toolcancelled', () => reject(new Error('This was cancelled.')));
    app.addEventListener('hostcontextchanged', followTheme);
    app.connect().then(() => followTheme(app.getHostContext()), reject);
  });
}
