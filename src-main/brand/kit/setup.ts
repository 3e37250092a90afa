import { existsSync } from 'node:fs';
import { mkdtemp, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { SettingValues } from '../../base/environment.ts';
import { expectedError } from '../../base/errors.ts';
import { makePrivateFolder } from '../../base/files.ts';
import { loadStyles } from '../document/styles.ts';
import { Kit } from '../kit.ts';
import { slugOf } from '../markdown.ts';
import { REFERENCE_FOLDER } from './account.ts';
import { type Answers, type Brand, brandOf } from './brand-choices.ts';
import { isSameFamily } from './font-files.ts';
import { hasOtherRules, ownRules, shortName, wordsToAvoid } from './own-rules.ts';
import { writeKit } from './write.ts';

type InUse = { kit: Kit; answers: Required<Answers>; hasMore: boolean };

/** The kit in use, as the answers that would make it again. A broken one is no obstacle to making another. */
export async function kitInUse(settings: SettingValues): Promise<InUse | undefined> {
  if (!settings.FRAME_BRAND_DIR) return undefined;
  try {
    const kit = new Kit(settings);
    const [{ given, faces }, rules] = await Promise.all([loadStyles(kit), ownRules(kit)]);
    const families = [given['font-body'], given['font-heading']].map((font) => font?.value.split('"')[1]);
    const ownFaces = faces.filter(({ path, family }) => family && kit.ownFiles().includes(path));
    const answers = {
      name: rules?.brand[0] ?? '',
      accent: given.accent?.value ?? '',
      logo_path: kit.logo() ?? '',
      font_paths: [
        ...new Set(
          families.flatMap((family) =>
            ownFaces.filter((face) => isSameFamily(face.family, family)).map(({ path }) => path),
          ),
        ),
      ],
      guide_path:
        kit.ownFilesIn(REFERENCE_FOLDER)[0] ?? (given.accent?.file === kit.ownGuide() ? (kit.ownGuide() ?? '') : ''),
      avoid: wordsToAvoid(rules),
    };
    const hasMore =
      (rules && hasOtherRules(rules)) || kit.own('rules-strict.yaml', 'rules-strict.yml', 'templates') !== undefined;
    return { kit, answers, hasMore };
  } catch (error) {
    if (expectedError(error)) return undefined;
    throw error;
  }
}

/** Makes the kit in a folder that is removed afterwards, unless `use` has moved it. */
export async function withNewKit<Result>(
  given: Answers,
  home: string,
  settings: SettingValues,
  use: (folder: string, brand: Brand) => Promise<Result>,
): Promise<Result> {
  const inUse = await kitInUse(settings);
  const isSameCompany =
    inUse && slugOf(shortName(inUse.answers.name)) === slugOf(shortName(given.name)) && inUse.answers.name !== '';
  const stated = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
  const brand = await brandOf(isSameCompany ? { ...inUse.answers, ...stated } : given);
  if (inUse?.hasMore && !isSameCompany) {
    brand.notes.push(
      `The wording rules and templates in ${inUse.kit.folder} do not carry over. Copy any that you need into the new kit.`,
    );
  }
  if (settings.FRAME_BRAND_DIR && !inUse)
    brand.notes.push(`The kit in ${settings.FRAME_BRAND_DIR} cannot be read, so nothing in it carries over.`);
  makePrivateFolder(join(home, 'brands'));
  const folder = await mkdtemp(join(home, 'brands', '.new-'));
  try {
    await writeKit(brand, folder, isSameCompany ? inUse.kit : undefined);
    return await use(folder, brand);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Each kit gets a folder of its own, so an earlier one is never changed. */
export function createKit(
  answers: Answers,
  home: string,
  settings: SettingValues,
): Promise<{ folder: string; brand: Brand }> {
  return withNewKit(answers, home, settings, async (made, brand) => {
    // The ending keeps clear of names that Windows reserves, such as "aux".
    const stem = join(home, 'brands', [...slugOf(brand.name)].slice(0, 40).join('') || 'brand');
    for (let version = 1; ; version++) {
      const folder = `${stem}-${version}`;
      if (existsSync(folder)) continue;
      try {
        await rename(made, folder);
        return { folder, brand };
      } catch (error) {
        // Another call may have taken the name meanwhile.
        if (!existsSync(folder)) throw error;
      }
    }
  });
}
