type Theme = 'system' | 'light' | 'dark';

export type PathKind = 'file' | 'folder' | 'new-file';

export type LoginItem = { enabled(): boolean; set(enabled: boolean): void };

/** What the program around the window can do. A browser offers only the first. */
export type Shell = {
  quit(): void;
  openUrl?(url: string): Promise<void>;
  /** Shows the system's file dialog. Undefined if the user cancels. */
  pickPath?(kind: PathKind, suggestion?: string): Promise<string | undefined>;
  /** Shows a file in the system's file manager. */
  showFile?(path: string): void;
  applyTheme?(theme: Theme): void;
  loginItem?: LoginItem;
};
