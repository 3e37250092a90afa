// The library reads less of Mermaid than people write, and passes over the rest in silence. So a flowchart is first
// respelt in the part that it reads, and every diagram is then checked for its words.
const HEADER = /^(?:graph|flowchart|stateDiagram(?:-v2)?|sequenceDiagram|classDiagram|erDiagram)\b/;
const STYLING = /^(?:%%|(?:classDef|style|linkStyle|direction|accTitle|accDescr)\b|class [\w,-]+ \w+;?$)/;
const KEYWORDS =
  /^(?:subgraph|end|state|as|participant|actor|note|over|left|right|of|activate|deactivate|autonumber|else|and|class|br|b|i|o|x|fork|join|choice)$/i;
const TEXT = /"[^"]*"|\[+[^\]]*\]+|\(+(?:"[^"]*"|[^)])*\)+|\{+[^}]*\}+|\|[^|]*\|/;
const ARROW = /(<?(?:(?:--|==|-\.) .+? (?:-->|---|==>|\.->)|-{2,}>|-{3,}|={2,}>|-\.+->?))/;
/** With the bracket that opens its text, if it has one. */
const NAME = /([\p{L}\p{N}_]+(?:-[\p{L}\p{N}_]+)*)(?=([[({>]?))/u;
const PART = new RegExp([TEXT, ARROW, NAME, /(;)/].map(({ source }) => source).join('|'), 'gu');
const WORD = /[\p{L}\p{N}_]+/gu;

function respelt(lines: string[]): string[] {
  const names = new Map<string, string>();
  const nameFor = (name: string, hasText: boolean): string => {
    if (/^[\w-]+$/.test(name)) return name;
    const isNew = !names.has(name);
    if (isNew) names.set(name, `node_${names.size}`);
    return `${names.get(name)}${isNew && !hasText ? `[${name}]` : ''}`;
  };
  return lines.map((line) =>
    STYLING.test(line) || line.startsWith('subgraph')
      ? line.replace(/;$/, '').replace(/^(subgraph .*?)"(.*)"/, '$1$2')
      : line.replace(PART, (part, arrow?: string, name?: string, bracket?: string, end?: string) => {
          if (arrow)
            return ` ${arrow
              .replace(/-{2,}>/, '-->')
              .replace(/-{3,}/, '---')
              .replace(/={2,}>/, '==>')}`;
          return end ? '\n' : name ? nameFor(name, Boolean(bracket)) : part;
        }),
  );
}

export type DiagramSource = { text: string; title?: string; words: string[] };

export function diagramSource(source: string): DiagramSource {
  const [, matter = '', rest = ''] = /^(?:\s*---\r?\n(.*?)\n---)?(.*)$/s.exec(source) ?? [];
  const [header = '', ...lines] = rest
    .replace(/^(\s*(?:graph|flowchart)[ \w]*);/, '$1\n')
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line && !line.startsWith('%%'));
  if (!HEADER.test(header))
    throw new Error(
      `only flowchart, sequence, state, class, ER and pie diagrams are drawn, not "${header.split(' ')[0]}"; for numbers, use a chart`,
    );
  const said = lines
    .filter((line) => !STYLING.test(line))
    .join('\n')
    .replace(/:::[\w-]+|&#?\w+;/g, ' ');
  const labelled = [
    ...said.matchAll(/(?<![\p{L}\p{N}_-])([\p{L}\p{N}_-]+)(?: ?[[({]| as )|" as (\w+)|^(\w+) *: /gmu),
  ].flatMap(([, ...names]) => names.join(' ').match(WORD) ?? []);
  const body = /^(?:graph|flowchart)/.test(header)
    ? [header.includes(' ') ? header : `${header} TD`, ...respelt(lines)]
    : [header, ...lines];
  return {
    text: body.join('\n'),
    title: /^title: *(.*)/m.exec(matter)?.[1],
    words: (said.replaceAll('\\n', ' ').match(WORD) ?? []).filter(
      (word) => !KEYWORDS.test(word) && !labelled.includes(word),
    ),
  };
}
