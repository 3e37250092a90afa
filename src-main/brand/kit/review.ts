import { systemCode } from '../../base/errors.ts';
import type { Caller } from '../../base/tool.ts';
import { bundledFile, Kit } from '../kit.ts';
import type { Studio } from '../studio.ts';
import type { DriftReport } from '../tokens/check.ts';
import { type Account, accountOf } from './account.ts';

/** Without `drift`, the kit has no two palettes to compare. */
export type KitReview = Omit<Account, 'gaps'> & { problems: string[]; drift?: DriftReport };

async function driftOf(kit: Kit, studio: Studio, caller: Caller): Promise<DriftReport | undefined> {
  if (kit.folder && !(kit.ownStylesheet() && kit.guide() !== bundledFile('BRAND.md'))) return undefined;
  return studio.tokens({}, caller).catch((error: unknown) => {
    // A company's guide may be all about wording.
    if (kit.folder && systemCode(error) === 'brand.no-tokens') return undefined;
    throw error;
  });
}

/** For `doctor` and the Palette page. It composes a document, so that a broken rules file, template or logo shows here first. */
export async function reviewKit(studio: Studio, caller: Caller): Promise<KitReview> {
  const { warnings } = await studio.preview({ template: 'memo', title: 'Check', markdown: '', mode: 'strict' }, caller);
  const kit = new Kit(caller.settings);
  const { gaps, ...account } = await accountOf(kit);
  const problems = [
    ...warnings.map(({ message }) => message),
    ...(warnings.some(({ code }) => code === 'kit.no-logo') ? [] : gaps),
  ];
  return { ...account, problems, drift: await driftOf(kit, studio, caller) };
}
