// Neither maker publishes a schema, so every field is taken as one that may be missing.
import { messageOf } from '../../base/errors.ts';
import { damaged, Unread } from '../problems.ts';
import type { Draft } from '../shapes.ts';
import { contained } from '../text/contained.ts';
import { dateOf } from '../text/dates.ts';
import { heading, oneLine } from '../text/write.ts';
import type { Input } from '../tree.ts';
import { jsonItems } from './json-items.ts';

type Turn = { byUser: boolean; text: string };
type Conversation = { assistant: string; id?: string; title?: string; began?: string; ended?: string; turns: Turn[] };

type ChatGptMessage = {
  author?: { role?: string };
  recipient?: string;
  create_time?: number;
  content?: { content_type?: string; parts?: (string | { text?: string } | null)[] };
  metadata?: { is_visually_hidden_from_conversation?: boolean };
};
type ChatGptNode = { parent?: string; message?: ChatGptMessage };
type ChatGpt = {
  id?: string;
  conversation_id?: string;
  title?: string;
  create_time?: number;
  current_node?: string;
  mapping: Record<string, ChatGptNode>;
};

type ClaudeMessage = {
  uuid?: string;
  parent_message_uuid?: string;
  sender?: string;
  created_at?: string;
  text?: string;
  content?: { type?: string; text?: string }[];
  attachments?: { file_name?: string; extracted_content?: string }[];
};
type Claude = {
  uuid?: string;
  name?: string;
  created_at?: string;
  current_leaf_message_uuid?: string;
  chat_messages: ClaudeMessage[];
};

/** Editing a question or asking again forks a conversation. The branch that was kept is the way up from its last turn. */
function branchTo<Node>(leaf: Node | undefined, parentOf: (node: Node) => Node | undefined): Node[] {
  const branch = new Set<Node>();
  for (let node = leaf; node && !branch.has(node); node = parentOf(node)) branch.add(node);
  return [...branch].reverse();
}

const instantAt = (seconds?: number): string | undefined => (seconds ? new Date(seconds * 1_000).toJSON() : undefined);

/** Not tool calls, reasoning or custom instructions. */
const wasShown = ({ author, recipient, content, metadata }: ChatGptMessage): boolean =>
  /^(?:user|assistant)$/.test(author?.role ?? '') &&
  (recipient ?? 'all') === 'all' &&
  /^(?:multimodal_)?text$/.test(content?.content_type ?? 'text') &&
  !metadata?.is_visually_hidden_from_conversation;

/** ChatGPT marks its citations with private characters. */
const CITATION = /\ue200[^\ue200\ue201]*\ue201|[\ue200-\ue206]|【\d+(?::\d+)?†[^【】]*】/g;
const ENTITY = /\ue200entity\ue202\["[^"]*", ?"([^"]*)"[^\ue200\ue201]*\ue201/g;

function fromChatGpt({ id, conversation_id, title, create_time, current_node, mapping }: ChatGpt): Conversation {
  const newest = (): ChatGptNode | undefined =>
    Object.values(mapping)
      .sort((a, b) => (a.message?.create_time ?? 0) - (b.message?.create_time ?? 0))
      .at(-1);
  const branch = branchTo(mapping[current_node ?? ''] ?? newest(), ({ parent }) => mapping[parent ?? '']);
  const messages = branch.flatMap(({ message }) => (message && wasShown(message) ? message : []));
  const turns = messages.map(({ author, content }) => {
    const parts = (content?.parts ?? []).map((part) => (typeof part === 'string' ? part : (part?.text ?? '')));
    return { byUser: author?.role === 'user', text: parts.join('\n\n').replace(ENTITY, '$1').replace(CITATION, '') };
  });
  return {
    assistant: 'ChatGPT',
    id: conversation_id ?? id,
    title,
    began: instantAt(create_time),
    ended: instantAt(messages.at(-1)?.create_time),
    turns,
  };
}

function fromClaude({ uuid, name, created_at, current_leaf_message_uuid, chat_messages: all }: Claude): Conversation {
  const byId = new Map(all.map((message) => [message.uuid ?? '', message]));
  const parentOf = ({ parent_message_uuid }: ClaudeMessage): ClaudeMessage | undefined =>
    byId.get(parent_message_uuid ?? 'none');
  const newest = all.toSorted((a, b) => (a.created_at ?? '').localeCompare(b.created_at ?? '')).at(-1);
  // Older exports do not say which turn answers which.
  const messages = all.some(parentOf)
    ? branchTo(byId.get(current_leaf_message_uuid ?? 'none') ?? newest, parentOf)
    : all;
  const turns = messages.map(({ sender, text, content, attachments }) => {
    const said = content?.length
      ? content.flatMap((block) => (block.type === 'text' && block.text) || [])
      : [text ?? ''];
    const attached = (attachments ?? []).flatMap(({ file_name, extracted_content }) =>
      extracted_content ? [heading(1, `Attached: ${file_name || 'pasted text'}`), contained(extracted_content, 1)] : [],
    );
    return { byUser: sender === 'human', text: [...said, ...attached].join('\n\n') };
  });
  return { assistant: 'Claude', id: uuid, title: name, began: created_at, ended: messages.at(-1)?.created_at, turns };
}

async function draftOf({ assistant, id, title, began, ended, turns }: Conversation): Promise<Draft> {
  const spoken = turns.filter(({ text }) => text.trim());
  const name = title?.trim() || oneLine(spoken[0]?.text.slice(0, 60) ?? '');
  const sections = spoken.map(
    ({ byUser, text }) => `## ${byUser ? 'User' : `AI assistant (${assistant}), unverified`}\n\n${contained(text, 2)}`,
  );
  const day = (await dateOf(began))?.slice(0, 10);
  return {
    key: id ?? `${began} ${name}`,
    besideFile: true,
    names: [assistant, day ? `${day} ${name}` : name],
    title: name,
    text: sections.join('\n\n'),
    date: await dateOf(ended ?? began),
    tags: [assistant.toLowerCase()],
  };
}

function conversationIn(item: unknown): Conversation | undefined {
  const known = item as (ChatGpt & Claude) | null;
  if (known?.mapping) return fromChatGpt(known);
  return known?.chat_messages ? fromClaude(known) : undefined;
}

export async function* readConversations({ tree, file }: Input): AsyncGenerator<Draft | Error> {
  let [count, strangers] = [0, 0];
  for await (const item of jsonItems(await tree.stream(file.path))) {
    count++;
    try {
      const conversation = conversationIn(item);
      if (conversation) yield await draftOf(conversation);
      else strangers++;
    } catch (error) {
      yield damaged(`conversation ${count}: ${messageOf(error)}`);
    }
  }
  if (strangers === 0) return;
  const message = `${strangers} of its ${count} entries are not conversations as ChatGPT or Claude exports them.`;
  yield new Unread('unknown-kind', message, 'Use the export as it was downloaded.');
}
