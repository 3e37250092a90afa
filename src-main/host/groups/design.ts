import type { Settings } from '../../base/settings.ts';
import { provide } from '../../base/tool.ts';
import { leftoverLock } from '../../design/checks.ts';
import type { Palette } from '../../design/compose/style.ts';
import { stampOf } from '../../design/files/document-file.ts';
import type { RecentFile } from '../../design/files/history.ts';
import { type LockOwner, lockOwner, removeLock } from '../../design/files/lock.ts';
import { DesignStore } from '../../design/files/store.ts';
import { type DesignOutline, outlineOf } from '../../design/listing.ts';
import { type Painter, type Picture, type PictureRequest, Renderer } from '../../design/render/renderer.ts';
import { designTools } from '../../design/tools.ts';
import type { HostParts, ToolGroup } from '../group.ts';

/** What the window uses beside the tools. Paths are absolute, and nothing here is logged as a call. */
export type DesignGroup = ToolGroup & {
  /** Documents that any process on this data folder has created or edited, newest first. */
  recentFiles(): Promise<RecentFile[]>;
  /** Changes when the file does. Undefined if it is gone. */
  stamp(path: string): string | undefined;
  /** Falls back to the active page. */
  outline(path: string, pageId?: string): Promise<DesignOutline>;
  picture(path: string, request: PictureRequest, settings: Settings): Promise<Picture>;
  lockOwner(path: string): LockOwner | undefined;
  /** Only after the user confirms. `stamp` is the owner's; false if that lock is no longer the one in place. */
  removeLock(path: string, stamp: string): boolean;
};

const INSTRUCTIONS =
  'The brings_* tools create and edit Brings design files, such as wireframes and diagrams. ' +
  'Start with brings_create_document or brings_list_nodes, draw a whole screen with brings_compose, ' +
  'and pass each edit the latest revision as expectedRevision; each edit raises it by 1. ' +
  'Call brings_render to look at the result before you say that it is done.';

async function brandPalette(settings: Settings): Promise<Palette> {
  const [{ Kit }, { paletteOf }] = await Promise.all([import('../../brand/kit.ts'), import('../../brand/palette.ts')]);
  return paletteOf(new Kit(settings));
}

const brandFonts = async (settings: Settings) =>
  settings.FRAME_BRAND_DIR ? (await import('../../brand/typefaces.ts')).typefacesOf(settings) : { stamp: '' };

type DesignParts = Pick<HostParts, 'home' | 'log'> & { listsEveryId?: boolean };

export function createGroup({ home, log, listsEveryId = false }: DesignParts): DesignGroup {
  const store = new DesignStore(home, log);
  const renderer = new Renderer(async (codePoints) =>
    (await import('../../brand/pdf/system-fonts.ts')).systemFontsFor(codePoints, new Set()),
  );
  const painterFor = (settings: Settings): Painter => renderer.painter(() => brandFonts(settings));
  return {
    instructions: INSTRUCTIONS,
    tools: provide(designTools, ({ settings }) => ({
      store,
      renderer: painterFor(settings),
      listsEveryId,
      palette: () => brandPalette(settings),
    })),
    checks: async () => (await store.history.recentFiles()).flatMap(leftoverLock),
    async close() {
      await store.close();
      await renderer.close();
    },
    recentFiles: () => store.history.recentFiles(),
    stamp: stampOf,
    outline: async (path, pageId) => outlineOf(await store.read(path), pageId),
    picture: async (path, request, settings) => painterFor(settings).render(await store.read(path), request),
    lockOwner,
    removeLock,
  };
}
