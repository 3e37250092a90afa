/** By the names in FRAME_SURFACES. */
export const groupLoaders = {
  brain: () => import('./groups/brain.ts'),
  brand: () => import('./groups/brand.ts'),
  team: () => import('./groups/personas.ts'),
  design: () => import('./groups/design.ts'),
};

type Loaders = typeof groupLoaders;

export type Groups = {
  [Name in keyof Loaders]: Awaited<ReturnType<Awaited<ReturnType<Loaders[Name]>>['createGroup']>>;
};
