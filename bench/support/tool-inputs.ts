import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeNotes, questionAbout } from './notes.ts';

export type Call = <Result>(tool: string, input: object) => Promise<Result>;

/** `scale` is 1 for a usual input and 10 for a large one. `call` prepares what the timed call needs. */
export type Stage = { scale: number; folder: string; designPath: string; call: Call };

type MakeInput = (stage: Stage) => object | Promise<object>;

const notes = makeNotes(20_000, 9);
let used = 0;

const nextNote = (): string => notes[used++ % notes.length] ?? '';
const prose = (sentences: number): string => `${Array.from({ length: sentences }, nextNote).join(' ')} ${used}`;
const question = (): string => questionAbout(nextNote());
const markdown = (sections: number): string =>
  Array.from({ length: sections }, (_, n) => `## Part ${n}\n\n${prose(5)}\n\n- ${prose(1)}\n- ${prose(1)}\n`).join(
    '\n',
  );

const memory = async ({ call }: Stage): Promise<string> =>
  (await call<{ id: string }>('brain_remember', { content: prose(1) })).id;
const doc = async ({ call, scale }: Stage): Promise<string> =>
  (await call<{ path: string }>('brain_doc_write', { path: `bench.d${used}`, content: markdown(5 * scale) })).path;
const fact = (): object => ({ subject: 'Atlas', predicate: 'member', object: `person ${used++}` });
const document: MakeInput = ({ scale }) => ({
  template: 'brief',
  title: 'Quarterly brief',
  markdown: markdown(8 * scale),
});

async function edit({ call, designPath: path }: Stage, more: object = {}): Promise<object> {
  const { revision } = await call<{ revision: number }>('brings_inspect_document', { path });
  return { path, expectedRevision: revision, ...more };
}
const create: MakeInput = (stage) => edit(stage, { x: 10, y: 10 });
async function shape(stage: Stage): Promise<string> {
  const id = crypto.randomUUID();
  await stage.call('brings_create_rectangle', await edit(stage, { x: 0, y: 0, id }));
  return id;
}
const onShape =
  (more: (id: string) => object): MakeInput =>
  async (stage) =>
    edit(stage, more(await shape(stage)));
const twoShapes = async (stage: Stage): Promise<object> => ({ nodeIds: [await shape(stage), await shape(stage)] });

/** An input for every tool. One that is not listed takes no arguments. */
export const toolInputs: Record<string, MakeInput> = {
  brain_remember: ({ scale }) => ({ content: prose(2 * scale) }),
  brain_recall: () => ({ query: question() }),
  brain_ask: () => ({ question: question() }),
  brain_forget: async (stage) => ({ id: await memory(stage) }),
  brain_link: async (stage) => ({ from_id: await memory(stage), to_id: await memory(stage), relation: 'related' }),
  async brain_traverse(stage) {
    const id = await memory(stage);
    for (let n = 0; n < 2 * stage.scale; n++)
      await stage.call('brain_link', { from_id: await memory(stage), to_id: id, relation: 'related' });
    return { id };
  },
  brain_pin: async (stage) => ({ id: await memory(stage), tier: 1 }),
  brain_kg_add: fact,
  brain_kg_query: () => ({ entity: 'Atlas' }),
  brain_kg_timeline: () => ({ entity: 'Atlas' }),
  brain_kg_invalidate: async ({ call }) => ({ id: (await call<{ id: string }>('brain_kg_add', fact())).id }),
  async brain_doc_write({ call, scale }) {
    const [path, content] = [`bench.d${used}`, markdown(5 * scale)];
    await call('brain_doc_write', { path, content });
    return { path, content: content.replace('## Part 2\n', `## Part 2\n\n${prose(2)}\n`) };
  },
  brain_import({ folder, scale }) {
    const path = join(folder, `source-${used}`);
    mkdirSync(path);
    for (let n = 0; n < 5 * scale; n++) writeFileSync(join(path, `page ${used}.md`), markdown(3));
    return { path, share: true };
  },
  brain_doc_read: async (stage) => ({ path: await doc(stage) }),
  brain_doc_search: async (stage) => ({ prefix: (await doc(stage)).split('.')[0], query: question() }),
  async brain_doc_move(stage) {
    const from = await doc(stage);
    return { from, to: from.replace('bench', 'moved') };
  },
  brain_doc_delete: async (stage) => ({ path: await doc(stage) }),
  brain_doc_link: async (stage) => ({ from: await doc(stage), to: await doc(stage), type: 'see' }),
  brain_doc_links: async (stage) => ({ path: await doc(stage) }),

  frame_brand_lint: ({ scale }) => ({ text: markdown(8 * scale) }),
  frame_brand_setup: () => ({ name: `Company ${used++}`, accent: '#0b6e6e' }),
  frame_pdf_preview_html: document,
  frame_pdf_generate: (stage) => ({ ...document(stage), output_path: join(stage.folder, `${used}.pdf`) }),

  frame_team_route: ({ scale }) => ({ task: prose(2 * scale) }),
  frame_team_persona: ({ scale }) => ({ role: 'compliance', task: prose(2 * scale) }),
  frame_team_synthesize: ({ scale }) => ({
    task: prose(2),
    specialist_outputs: ['operations', 'engineering', 'compliance'].map((role) => ({
      role,
      output: prose(10 * scale),
    })),
  }),

  brings_inspect_document: ({ designPath }) => ({ path: designPath }),
  brings_list_nodes: ({ designPath }) => ({ path: designPath }),
  brings_render: ({ designPath }) => ({ path: designPath }),
  brings_create_document: ({ folder }) => ({ path: join(folder, `${used++}.json`) }),
  brings_edit_page: (stage) => edit(stage, { action: 'rename', name: `Page ${used++}` }),
  brings_undo: onShape(() => ({})),
  brings_compose: (stage) =>
    edit(stage, { tree: { type: 'frame', width: 320, children: [{ type: 'text', text: prose(1) }] } }),
  brings_batch: onShape((id) => ({ steps: [{ tool: 'duplicate', arguments: { nodeIds: [id] } }] })),
  brings_create_frame: create,
  brings_create_rectangle: create,
  brings_create_ellipse: create,
  brings_create_text: (stage) => edit(stage, { x: 0, y: 0, content: prose(1), fitText: true }),
  brings_set_node_properties: onShape((nodeId) => ({ nodeId, opacity: 0.5 })),
  brings_transform_nodes: onShape((id) => ({ nodeIds: [id], translateX: 5, translateY: 0 })),
  brings_delete_nodes: onShape((id) => ({ nodeIds: [id] })),
  brings_move_nodes: onShape((id) => ({ nodeIds: [id], parentId: null, index: 0 })),
  brings_group_nodes: async (stage) => edit(stage, await twoShapes(stage)),
  async brings_ungroup_node(stage) {
    const id = crypto.randomUUID();
    await stage.call('brings_group_nodes', await edit(stage, { ...(await twoShapes(stage)), id }));
    return edit(stage, { nodeId: id });
  },
};
