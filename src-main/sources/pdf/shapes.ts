/** What the tag tree says of a piece of text. Numbers tell one page's elements apart. */
export type Tag = { block?: number; heading?: number; inList?: boolean; row?: number; column?: number };

/** Words side by side, with no wide gap. `y` grows up the page. */
export type Line = {
  page: number;
  text: string;
  left: number;
  right: number;
  y: number;
  size: number;
  bold: boolean;
  tag?: Tag;
};

/** Lines that run on from each other. `y` is the first one's. */
export type Paragraph = Line & { bottom: number; level?: number };

export type Bookmark = { title: string; page: number; level: number };

/** Word and LibreOffice draw bullets from symbol fonts, at private code points. */
export const BULLET = /^(?:[•◦▪▫■□●○‣⁃∙·➢✓\ue000-\uf8ff]\s*|[-–*]\s+)/;
export const NUMBER = /^\(?(?:\d{1,3}|[a-z])[.)]\s/;
