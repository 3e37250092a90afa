import type { Position } from '../positions.ts';

export const BASE_THEME = 'default';

/** A named value on either side. `resolved` has its references filled in; without it, `problem` says why. */
export type Token = {
  name: string;
  theme: string;
  value: string;
  position: Position;
  /** What a guide says that the colour is for, beside its name. */
  role?: string;
  resolved?: string;
  problem?: string;
};

/** The light theme is the one that applies when nothing is chosen. */
export const themeNamed = (name: string): string => (name.toLowerCase() === 'light' ? BASE_THEME : name.toLowerCase());

export const themeIn = (label: string): string | undefined => {
  const name = /\b(light|dark)\b/i.exec(label)?.[1];
  return name && themeNamed(name);
};
