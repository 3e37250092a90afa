import { hash } from 'node:crypto';

const HEAD_END = '</style></head>';

/** The styles hold the fonts, which are a hundred times the size of the text and seldom change. So they are sent only when new. */
export function stylesApart(html: string, knownHash?: string): { body: string; stylesHash: string; styles?: string } {
  const end = html.lastIndexOf(HEAD_END);
  const styles = html.slice(html.indexOf('<style>') + '<style>'.length, end);
  const stylesHash = hash('sha1', styles);
  return { body: html.slice(end + HEAD_END.length), stylesHash, styles: stylesHash === knownHash ? undefined : styles };
}
