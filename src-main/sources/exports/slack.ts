import { posix } from 'node:path';
import { asUnread, Unread } from '../problems.ts';
import type { Draft } from '../shapes.ts';
import { contained } from '../text/contained.ts';
import { oneLine, paragraph } from '../text/write.ts';
import type { Input, Tree } from '../tree.ts';
import { SLACK_ROOMS, SLACK_USERS } from './arrange.ts';
import { jsonItems } from './json-items.ts';

type Profile = { real_name?: string; display_name?: string };
type User = Profile & { id: string; name?: string; profile?: Profile };
type Room = { id: string; name?: string; members?: string[]; list: string };
type Message = {
  ts?: string;
  thread_ts?: string;
  subtype?: string;
  text?: string;
  user?: string;
  username?: string;
  user_profile?: Profile;
  bot_profile?: { name?: string };
  files?: { name?: string; title?: string }[];
  attachments?: { text?: string; fallback?: string }[];
};
type Workspace = { names: Map<string, string>; rooms: Room[] };
type Post = { ts: string; at: string; who: string; text: string };

/** Comings and goings, and the log of edits, which holds words that were taken back. */
const NOISE =
  /^(?:(?:channel|group)_(?:join|leave|archive|unarchive|name)|message_(?:changed|deleted)|tombstone|bot_(?:add|remove)|pinned_item)$/;

async function readWorkspace(tree: Tree, folder: string): Promise<Workspace> {
  const itemsOf = async function* (lists: string[]): AsyncGenerator<unknown> {
    for (const list of lists.filter((name) => tree.has(posix.join(folder, name)))) {
      for await (const item of jsonItems(await tree.stream(posix.join(folder, list))))
        yield { ...(item as object), list };
    }
  };
  const workspace: Workspace = { names: new Map(), rooms: [] };
  for await (const { id, name, real_name, profile } of itemsOf(SLACK_USERS) as AsyncIterable<User>) {
    workspace.names.set(id, profile?.real_name || real_name || profile?.display_name || name || id);
  }
  for await (const room of itemsOf(SLACK_ROOMS) as AsyncIterable<Room>) {
    workspace.rooms.push(room);
    workspace.names.set(room.id, room.name ?? room.id);
  }
  return workspace;
}

/** Every channel needs the same lists, which can be large. */
const lastRead = new WeakMap<Tree, { folder: string; workspace: Workspace }>();

async function workspaceAt(tree: Tree, folder: string): Promise<Workspace> {
  const known = lastRead.get(tree);
  const workspace = known?.folder === folder ? known.workspace : await readWorkspace(tree, folder);
  lastRead.set(tree, { folder, workspace });
  return workspace;
}

const instantAt = (seconds: string | undefined): string | null => new Date(Number(seconds) * 1_000).toJSON();
const minuteOf = (instant: string): string => `${instant.slice(0, 16).replace('T', ' ')} UTC`;

function resolved(target: string, label: string | undefined, names: Workspace['names']): string {
  const [sign, id] = [target[0], target.slice(1)];
  if (sign === '@' || sign === '#') return sign + (names.get(id) || label || id);
  if (sign !== '!') return !label ? target : target.endsWith(label) ? label : `[${label}](${target})`;
  const date = instantAt(/^date\^(\d+)/.exec(id)?.[1]);
  return date ? minuteOf(date) : (label ?? `@${id}`);
}

/** From Slack's own markup. Its fences may share a line with their code, and its `#` never makes a heading. */
export function markdownOfSlack(text: string, names: Workspace['names']): string {
  const pieces = text
    .replace(/<([^<>|]+)(?:\|([^<>]*))?>/g, (_, target: string, label?: string) => resolved(target, label, names))
    .replace(/&(lt|gt|amp);/g, (_, name: 'lt' | 'gt' | 'amp') => ({ lt: '<', gt: '>', amp: '&' })[name])
    .split('```');
  const prose = (piece: string): string =>
    piece
      .replace(/^( *)[•◦] /gm, '$1- ')
      .replace(/^#(?=#* )/gm, '\\#')
      .replace(/(?<=^|\s)([*~])([^*~\n]+)\1(?!\w)/g, '$1$1$2$1$1');
  return pieces.map((piece, at) => (at % 2 ? `\n\`\`\`\n${piece.trim()}\n\`\`\`\n` : prose(piece))).join('');
}

function postOf(message: Message, { names }: Workspace): Post | undefined {
  const { ts, subtype, user, username, user_profile, bot_profile, files, attachments } = message;
  const at = instantAt(ts);
  if (!ts || !at || NOISE.test(subtype ?? '')) return undefined;
  // Under a person's words, attachments are previews of links. A bot often says everything in them.
  const said = message.text || (attachments ?? []).map(({ text, fallback }) => text ?? fallback ?? '').join('\n');
  const shared = (files ?? []).flatMap(({ name, title }) => (title || name ? `(file: ${title || name})` : []));
  const text = [markdownOfSlack(said, names), ...shared].join(' ').trim();
  const who = names.get(user ?? '') ?? user_profile?.real_name ?? username ?? bot_profile?.name ?? user ?? 'Unknown';
  return text ? { ts, at, who, text } : undefined;
}

const written = ({ who, at, text }: Post): string =>
  contained(`**${paragraph(who)}** (${minuteOf(at)}):${/^(?:[>-]|```|\d+\. )/.test(text) ? '\n' : ' '}${text}`, 1);

/** A doc for each thread, wherever its replies fall, and one for the rest of each day. */
export async function* readChannel({ tree, file }: Input): AsyncGenerator<Draft | Error> {
  const workspace = await workspaceAt(tree, posix.dirname(file.path));
  const folder = posix.basename(file.path).normalize();
  const room = workspace.rooms.find(({ id, name }) => name === folder || id === folder);
  const members =
    /^(?:dms|mpims)/.test(room?.list ?? '') && room?.members?.map((id) => workspace.names.get(id) ?? id).join(', ');
  const draftOf = (key: string, name: string, posts: Post[]): Draft => ({
    key,
    besideFile: true,
    names: [members || folder, name],
    title: `${members ? `Messages of ${members}` : `#${folder}`}, ${name}`,
    text: posts.map(written).join('\n\n'),
    date: posts.at(-1)?.at,
    tags: room && room.list !== 'channels.json' ? ['slack', 'private'] : ['slack'],
  });
  const inOrder = (posts: Iterable<Post>): Post[] => [...posts].sort((a, b) => Number(a.ts) - Number(b.ts));

  const threads = new Map<string, Map<string, Post>>();
  for (const path of file.days?.toSorted() ?? []) {
    const [day, posts] = [posix.basename(path, '.json'), [] as Post[]];
    try {
      for await (const message of jsonItems(await tree.stream(path)) as AsyncIterable<Message>) {
        const [post, thread] = [postOf(message, workspace), message.thread_ts];
        if (post && thread) threads.set(thread, (threads.get(thread) ?? new Map()).set(post.ts, post));
        else if (post) posts.push(post);
      }
      yield draftOf(day, day, inOrder(posts));
    } catch (error) {
      const { reason, message, fix } = asUnread(error);
      yield new Unread(reason, `${day}.json: ${message}`, fix);
    }
  }
  for (const [ts, replies] of threads) {
    const posts = inOrder(replies.values());
    const { at, text } = posts[0] as Post;
    const opening = oneLine(text.replace(/\]\([^)]*\)|[*`~[]/g, '')).replace(/(?<=^.{50}\S{0,20}) .*/, '');
    yield draftOf(ts, `${at.slice(0, 10)} ${opening.slice(0, 70)}`, posts);
  }
}
