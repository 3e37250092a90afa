import type { DesignDocument, DesignNode } from '../model/types.ts';

// Long blocks make a whole document quicker to serialise. One that an edit touches is split, so that the next edit there is cheap.
const LONG_BLOCK_NODES = 128;
const BLOCK_NODES = 16;

/** A run of nodes as the file holds it, with a comma before each. */
type Block = { nodes: DesignNode[]; bytes: Buffer };

/** A document's saved form, in pieces. `blocks` is keyed by each block's first node. */
export type Serialised = { pieces: Buffer[]; blocks: Map<DesignNode, Block> };

/** A short block beside changed nodes is written again with them. Otherwise many edits would leave ever smaller blocks. */
const isShort = (block?: Block): boolean => block !== undefined && block.nodes.length < BLOCK_NODES / 2;

function newBlock(nodes: DesignNode[]): Block {
  // Wrapping the nodes in a second array makes JSON.stringify indent them as deeply as the file does.
  const text = JSON.stringify([nodes], null, 2);
  const bytes = Buffer.from(text).subarray('[\n  '.length, -'\n  ]\n]'.length);
  bytes.write(',');
  return { nodes, bytes };
}

/** The bytes of `JSON.stringify(document, null, 2)` and a line end, reusing every run of nodes that is unchanged. */
export function serialise(document: DesignDocument, previous?: Serialised): Serialised {
  const { nodes } = document;
  const blocks: Block[] = [];
  let unwritten = 0;
  const writeUpTo = (end: number): void => {
    if (end === unwritten) return;
    if (isShort(blocks.at(-1))) unwritten -= blocks.pop()?.nodes.length ?? 0;
    const count = end - unwritten;
    const most = count > 4 * LONG_BLOCK_NODES ? LONG_BLOCK_NODES : BLOCK_NODES;
    const size = Math.ceil(count / Math.ceil(count / most));
    for (let start = unwritten; start < end; start += size)
      blocks.push(newBlock(nodes.slice(start, Math.min(end, start + size))));
  };
  for (let position = 0; previous && position < nodes.length; ) {
    const block = previous.blocks.get(nodes[position] as DesignNode);
    const worthKeeping = block && (unwritten === position || !isShort(block));
    if (worthKeeping && block.nodes.every((node, offset) => node === nodes[position + offset])) {
      writeUpTo(position);
      blocks.push(block);
      position += block.nodes.length;
      unwritten = position;
    } else position++;
  }
  writeUpTo(nodes.length);

  const head = JSON.stringify({ ...document, nodes: [] }, null, 2).slice(0, -']\n}'.length);
  const body = blocks.map(({ bytes }, index) => (index === 0 ? bytes.subarray(1) : bytes));
  return {
    pieces: [Buffer.from(head), ...body, Buffer.from(nodes.length > 0 ? '\n  ]\n}\n' : ']\n}\n')],
    blocks: new Map(blocks.map((block) => [block.nodes[0] as DesignNode, block])),
  };
}

export const byteLength = (pieces: Buffer[]): number => pieces.reduce((sum, piece) => sum + piece.length, 0);
