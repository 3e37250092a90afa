import { lazy } from '../../base/lazy.ts';
import { reportError } from '../../base/log.ts';
import { provide } from '../../base/tool.ts';
import { brandChecks } from '../../brand/checks.ts';
import { type SetupNeeds, setupTools } from '../../brand/kit/setup-tool.ts';
import { Studio } from '../../brand/studio.ts';
import { type BrandNeeds, brandTools } from '../../brand/tools.ts';
import type { HostParts, ToolGroup } from '../group.ts';

/** The window uses `studio` directly, so that typing writes no file and logs no call. */
export type BrandGroup = ToolGroup & { studio: Studio };

export function createGroup(parts: HostParts): BrandGroup {
  const studio = new Studio(parts.home);
  const readers = lazy(async () => new (await import('../../sources/sources.ts')).Sources());
  return {
    instructions:
      'Run frame_brand_lint on copy before it is sent, in strict mode for customers or regulators; a clean result is not legal approval. ' +
      'Draft documents with frame_pdf_preview_html, then make the file with frame_pdf_generate.',
    tools: [
      ...provide<BrandNeeds>(brandTools, (call) => ({
        studio,
        readOfficeFile: async (path, signal) => (await readers()).readWhole(path, signal),
        report: (error) => reportError(error, parts.log),
        ...(call.settings.BRAIN_URL && {
          share: async (pdf, fileName) => (await parts.remote()).sharePdf(pdf, fileName, call),
        }),
      })),
      ...provide<SetupNeeds>(setupTools, () => ({ home: parts.home, savedSettings: parts.savedSettings })),
    ],
    studio,
    checks: (caller) => brandChecks(studio, caller),
    async close() {
      await (await readers.started)?.release();
      await studio.close();
    },
  };
}
