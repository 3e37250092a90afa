import { posix } from 'node:path';
import { problemOf, Unread } from '../problems.ts';
import type { Listing, SourceFile } from '../shapes.ts';

export const SLACK_USERS = ['users.json', 'org_users.json'];
export const SLACK_ROOMS = ['channels.json', 'groups.json', 'dms.json', 'mpims.json'];
export const CONVERSATIONS = /(?:^|\/)conversations(?:[-_ ]?\(?\d+\)?)?\.json$/i;

const SLACK_DAY = /\/\d{4}-\d\d-\d\d\.json$/;
const SLACK_EXTRA =
  /^(?:(?:org_)?users|channels|groups|dms|mpims|integration_logs|canvases|lists|content_flags|file_conversations|huddle_transcripts)\.json$/;
const CHAT_EXTRA =
  /^(?:chat\.html|(?:users?|user_settings|message_feedback|model_comparisons|shared_conversations|export_manifest)\.json)$/;
const NOTION_VIEW = /(?<= [0-9a-f]{32})\.csv$/;

const extra = (message: string): Unread => new Unread('export-extra', message, 'Nothing needs doing.');
const bookkeeping = extra("It is the export's own bookkeeping, or a second copy of what is read from another file.");

/** What a file is, in an export, depends on the files beside it. Only names are looked at, so a rescan stays cheap. */
export function arrange(listing: Listing): Listing {
  const related = listing.files.filter(({ path }) => /\.(?:json|csv)$|chat\.html$/.test(path));
  const paths = new Set(related.map(({ path }) => path));
  const holds = (folder: string, names: string[]): boolean => names.some((name) => paths.has(posix.join(folder, name)));
  const isSlack = (folder: string): boolean => holds(folder, SLACK_USERS) && holds(folder, SLACK_ROOMS);
  const chatFolders = new Set([...paths].filter((path) => CONVERSATIONS.test(path)).map(posix.dirname));
  const channels = new Map<string, Required<SourceFile>>();
  const taken = new Set<SourceFile>();
  const skipped = [...listing.skipped];

  for (const file of related) {
    const [folder, name] = [posix.dirname(file.path), posix.basename(file.path)];
    if (SLACK_DAY.test(file.path) && isSlack(posix.dirname(folder))) {
      const channel = channels.get(folder) ?? { path: folder, size: 0, mtimeMs: 0, days: [] };
      channel.size += file.size;
      channel.mtimeMs = Math.max(channel.mtimeMs, file.mtimeMs);
      channel.days.push(file.path);
      channels.set(folder, channel);
      taken.add(file);
    } else if (
      (SLACK_EXTRA.test(name) && isSlack(folder)) ||
      (CHAT_EXTRA.test(name) && chatFolders.has(folder)) ||
      // Notion writes a database twice: as its view shows it, and whole.
      (NOTION_VIEW.test(name) && paths.has(file.path.replace(NOTION_VIEW, '_all.csv')))
    ) {
      skipped.push(problemOf(file.path, bookkeeping));
      taken.add(file);
    }
  }
  if (taken.size === 0) return listing;
  return { ...listing, skipped, files: [...listing.files.filter((file) => !taken.has(file)), ...channels.values()] };
}
