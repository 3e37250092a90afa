import * as z from 'zod';
import { resolveUserPath } from '../../base/paths.ts';
import type { SavedSettings } from '../../base/settings.ts';
import { toolsNeeding } from '../../base/tool.ts';

export type SetupNeeds = { home: string; savedSettings: SavedSettings };

const defineTool = toolsNeeding<SetupNeeds>();

/** Limits are refinements, which cost nothing in the tool list. */
const words = z.string().refine((text) => text.length <= 100, 'A name or phrase can be 100 characters long at most.');

export const setupInput = z.object({
  name: words.refine((name) => /\S/.test(name), 'The name is empty.'),
  accent: z.string().optional().describe('Hex. Default: from the logo'),
  logo_path: z.string().optional(),
  font_paths: z.array(z.string()).optional().describe('Text font, then headings'),
  guide_path: z.string().optional(),
  avoid: z.array(words).optional().describe('Words'),
});

const NEXT = 'Pass on any notes, and show a sample with frame_pdf_preview_html.';

const setUp = defineTool({
  name: 'frame_brand_setup',
  description:
    "Use to put the user's company brand on documents: writes a kit and switches to it. With the same name, omitted values stay.",
  effect: 'write',
  input: setupInput,
  async run(input, { cwd, settings, home, savedSettings }) {
    const absolute = (path: string): string => path && resolveUserPath(path, cwd);
    const answers = {
      ...input,
      logo_path: input.logo_path && absolute(input.logo_path),
      font_paths: input.font_paths?.filter(Boolean).map(absolute),
      guide_path: input.guide_path && absolute(input.guide_path),
    };
    const { folder, brand } = await (await import('./setup.ts')).createKit(answers, home, settings);
    const earlier = savedSettings.read().FRAME_BRAND_DIR;
    await savedSettings.update({ FRAME_BRAND_DIR: folder });
    const overridden =
      `This client sets FRAME_BRAND_DIR itself, so it goes on using ${settings.FRAME_BRAND_DIR}. ` +
      `Remove that from its settings, or set it to ${folder}, and restart it.`;
    const [text_font = 'Inter', heading_font = text_font] = brand.families;
    return {
      folder,
      in_use: !settings.brandDirIsOwn,
      name: brand.name,
      accent: brand.colours.accent,
      other_colours: brand.offered.filter((hex) => hex !== brand.colours.accent),
      has_logo: brand.logo !== undefined,
      text_font,
      heading_font,
      avoid: brand.avoid,
      ...(earlier && { earlier_kit: earlier }),
      notes: [...(settings.brandDirIsOwn ? [overridden] : []), ...brand.notes],
      next: earlier ? `${NEXT} The earlier kit is unchanged; Settings > Brand folder switches back.` : NEXT,
    };
  },
});

export const setupTools = [setUp];
