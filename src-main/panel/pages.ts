/** The window's pages, in the order of the sidebar and the tray menu. */
export const PAGES = {
  home: 'Home',
  memory: 'Memory',
  sources: 'Sources',
  preview: 'Brand preview',
  design: 'Design',
  personas: 'Personas',
  team: 'Team',
  clients: 'Clients',
  diagnostics: 'Diagnostics',
  settings: 'Settings',
} as const;

export type Page = keyof typeof PAGES;
