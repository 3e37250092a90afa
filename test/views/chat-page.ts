// The browser's half of a chat client: one view in a sandboxed frame, behind the ext-apps package's own bridge.
import { AppBridge, buildAllowAttribute, PostMessageTransport } from '@modelcontextprotocol/ext-apps/app-bridge';

const page = window as any;

page.showView = async ({ url, permissions, hostContext, input, result }: any) => {
  const frame = document.createElement('iframe');
  // The least that any client allows: no forms, no pop-ups and no origin.
  frame.sandbox.add('allow-scripts');
  frame.allow = buildAllowAttribute(permissions);
  frame.title = 'View';
  document.querySelector('main')!.replaceChildren(frame);

  const capabilities = { serverTools: {}, updateModelContext: { text: {} } };
  const bridge = new AppBridge(null, { name: 'test-chat', version: '1' }, capabilities, { hostContext });
  page.bridge = bridge;
  bridge.oncalltool = (call) => page.callTool(call);
  bridge.onupdatemodelcontext = (update) => page.tellModel(update);
  bridge.onsizechange = ({ height }) => frame.style.setProperty('height', `${height}px`);
  bridge.oninitialized = async () => {
    await bridge.sendToolInput({ arguments: input });
    await (result ? bridge.sendToolResult(result) : bridge.sendToolCancelled({}));
  };
  await bridge.connect(new PostMessageTransport(frame.contentWindow!, frame.contentWindow!));
  frame.src = url;
};
