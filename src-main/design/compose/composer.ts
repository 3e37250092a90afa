// Composing has four stages: style.ts makes the nodes, layout.ts places them, this file puts them in the document, and
// warnings.ts looks the result over. Only ordinary nodes are saved, so nothing is laid out again after a later edit.
import { Draft, type Edit } from '../edits/draft.ts';
import { checkParent, checkTargets, checkUnlocked, existingPage, named } from '../edits/guards.ts';
import { DesignError } from '../errors.ts';
import { NOTHING, pageBoxes, union } from '../model/bounds.ts';
import type { Design } from '../model/design.ts';
import { translation } from '../model/matrix.ts';
import type { DesignNode, Matrix, Page, Size } from '../model/types.ts';
import type { Typesetter } from '../render/typesetter.ts';
import { FlexLayout, type Placed } from './layout.ts';
import { type Palette, styled } from './style.ts';
import type { TreeNode } from './tree.ts';
import { warningsOf } from './warnings.ts';

const GAP_BETWEEN_SCREENS = 80;

export type Composition = {
  tree: TreeNode;
  replaceId?: string;
  pageId?: string;
  parentId?: string | null;
  x?: number;
  y?: number;
};

/** Where the tree's root goes. `draft` has made room for it. */
type Slot = { draft: Draft; id: string; parentId: string | null; transform: Matrix; replaced?: DesignNode };

const flattened = (placed: Placed): Placed[] => [placed, ...placed.children.flatMap(flattened)];

/** To the right of all that a page holds, so that a second screen never covers the first. */
function freePlace(design: Design, { rootNodeIds }: Page): Matrix {
  if (rootNodeIds.length === 0) return translation(0, 0);
  const { right, top } = rootNodeIds.map(pageBoxes(design)).reduce(union, NOTHING);
  return translation(Math.ceil(right) + GAP_BETWEEN_SCREENS, Math.floor(top));
}

function newSlot(design: Design, { pageId, parentId = null }: Composition): Slot {
  const page = existingPage(design, pageId);
  checkParent(design, parentId, page);
  checkUnlocked(design, [parentId]);
  const [draft, id] = [new Draft(design, page), crypto.randomUUID()];
  draft.insert(parentId, draft.children(parentId).length, [id]);
  return { draft, id, parentId, transform: parentId ? translation(0, 0) : freePlace(design, page) };
}

/** The new root takes over the old one's id, so that the same call can be sent again with a changed tree. */
function slotOf(design: Design, id: string): Slot {
  const [replaced] = checkTargets(design, [id], { pointer: () => '/replaceId' }) as [DesignNode];
  const leaving = design.subtree(id);
  checkUnlocked(design, [id], leaving);
  const draft = new Draft(design);
  for (const node of leaving) draft.remove(node.id);
  return { draft, id, parentId: replaced.parentId, transform: replaced.transform, replaced };
}

/** The size of a replaced part of a screen. Its neighbours stay where they are, so this is the room that there is. */
const roomOf = ({ replaced }: Slot): Size | undefined =>
  replaced?.parentId && 'width' in replaced ? replaced : undefined;

function outgrown(root: Placed['node'], room: Size | undefined): DesignError[] {
  if (!room || (root.width <= room.width && root.height <= room.height)) return [];
  const message = `The ${named(root)} was ${room.width}x${room.height} and is now ${root.width}x${root.height}. Its neighbours have not moved.`;
  return [new DesignError('layout.overflow', '/tree', message, 'If it covers them, replace the whole screen instead.')];
}

const fontsLeftOut = ({ undrawable }: Typesetter): DesignError[] =>
  undrawable.map(
    (family) =>
      new DesignError(
        'text.font',
        '/tree',
        `Text is in Inter, because designs cannot draw the brand's ${family} from a variable font or a WOFF file.`,
        'Tell the user that its static TTF, OTF or WOFF2 files would work.',
      ),
  );

export class Composer {
  static async load(typesetter: Typesetter): Promise<Composer> {
    return new Composer(await FlexLayout.load(typesetter), typesetter);
  }

  constructor(
    private readonly layout: FlexLayout,
    private readonly typesetter: Typesetter,
  ) {}

  /** The edit's targets are the root and every node that the tree names. */
  compose(composition: Composition, palette: Palette): Edit {
    return (design) => {
      const { tree, replaceId } = composition;
      const slot = replaceId ? slotOf(design, replaceId) : newSlot(design, composition);
      const room = roomOf(slot);
      const sized = tree.type === 'ellipse' ? tree : { ...tree, width: tree.width ?? room?.width };
      const root = this.layout.place(styled(sized, slot.id, slot.parentId, { palette, fonts: this.typesetter.brand }));
      const [a, b, c, d, x, y] = slot.transform;
      root.node.transform = [a, b, c, d, composition.x ?? x, composition.y ?? y];

      const nodes = flattened(root);
      for (const { node } of nodes) slot.draft.put(node);
      const change = slot.draft.finish();
      return {
        ...change,
        targets: nodes.filter((placed) => placed === root || placed.given.name).map(({ node }) => node.id),
        warnings: [
          ...fontsLeftOut(this.typesetter),
          ...outgrown(root.node, room),
          ...warningsOf(nodes, change.after, this.typesetter),
        ],
      };
    };
  }
}
