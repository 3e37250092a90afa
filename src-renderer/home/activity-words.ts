/** What a call did, for people who do not know the tools by name. The first match wins. */
const WORDS: [tools: RegExp, did: string][] = [
  [/^brain_remember/, 'stored a memory'],
  [/^brain_forget/, 'forgot a memory'],
  [/^brain_tick/, 'updated a deadline'],
  [/^brain_review_/, 'reviewed two memories'],
  [/^brain_client_/, 'cleared up after a client'],
  [/^brain_ruling_/, 'updated a ruling'],
  [/^brain_pin/, 'changed a memory’s tier'],
  [/^brain_link/, 'linked two memories'],
  [/^brain_(recall|ask)/, 'searched your memory'],
  [/^brain_(list|traverse|wake_up)/, 'read your memory'],
  [/^brain_kg_(add|invalidate)/, 'updated a fact'],
  [/^brain_kg_/, 'looked up facts'],
  [/^brain_doc_(write|move|delete|link)$/, 'changed a doc'],
  [/^brain_doc_/, 'looked in your docs'],
  [/^brain_auth/, 'started a sign-in'],
  [/^brain_signout/, 'signed out'],
  [/^brain_/, 'checked the brain'],
  [/^frame_brand_/, 'ran a brand check'],
  [/^frame_pdf_preview/, 'previewed a document'],
  [/^frame_pdf_/, 'made a PDF'],
  [/^frame_team_/, 'consulted the virtual team'],
  [/^brings_/, 'worked on a design'],
];

export const activityWords = (tool: string): string => WORDS.find(([tools]) => tools.test(tool))?.[1] ?? `used ${tool}`;
