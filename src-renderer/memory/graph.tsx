import { type ReactNode, useState } from 'react';
import type { api, Reply } from '../kit/api.ts';
import { Button } from '../kit/controls.tsx';
import { count } from '../kit/format.ts';
import { Section } from '../kit/layout.tsx';
import { type InBrain, memoryHref } from './place.ts';
import './graph.css';

type Around = Reply<typeof api.memory.read.$post>['around'];
type Node = Around['memories'][number];
type Link = Around['links'][number];

const FIRST_NODES = 9;
const NAME_LENGTH = 40;

/** How a link reads from the memory that it starts at, and from the one that it ends at. */
const RELATIONS: Record<Link['relation'], [from: string, to: string]> = {
  related: ['Related to', 'Related to'],
  supersedes: ['Supersedes', 'Superseded by'],
  contradicts: ['Contradicts', 'Contradicted by'],
  extends: ['Extends', 'Extended by'],
};

const wordsFrom = (id: string, { from_id, relation }: Link): string => RELATIONS[relation][from_id === id ? 0 : 1];

const between = (links: Link[], one: Node, other: Node): Link[] =>
  links.filter(({ from_id, to_id }) => [from_id, to_id].includes(one.id) && [from_id, to_id].includes(other.id));

const nameOf = ({ content }: Node): string =>
  content.length > NAME_LENGTH ? `${content.slice(0, NAME_LENGTH).toWellFormed()}…` : content;

/** Nodes come nearest first. Each hangs from the first that it is linked to, and names its other links so far. */
function Branches({ brain, nodes, links, from }: InBrain & { nodes: Node[]; links: Link[]; from: Node }): ReactNode {
  const branches = nodes.flatMap((node, index) => {
    const [parent, ...others] = nodes.slice(0, index).filter((earlier) => between(links, earlier, node).length > 0);
    return parent === from ? { node, others } : [];
  });
  if (branches.length === 0) return null;
  return (
    <ul>
      {branches.map(({ node, others }) => (
        <li key={node.id}>
          {between(links, from, node).map((link) => (
            <small key={link.from_id + link.relation} className={`relation ${link.relation}`}>
              {wordsFrom(from.id, link)}
            </small>
          ))}
          <a href={memoryHref(brain, node.id)}>
            <span className="excerpt" dir="auto">
              {node.content}
            </span>
            {others.flatMap((other) =>
              between(links, node, other).map((link) => (
                <small key={other.id + link.from_id + link.relation}>
                  {wordsFrom(node.id, link)} “{nameOf(other)}”
                </small>
              )),
            )}
          </a>
          <Branches brain={brain} nodes={nodes} links={links} from={node} />
        </li>
      ))}
    </ul>
  );
}

export function Graph({ brain, memories, links, total }: InBrain & Around): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const nodes = showsAll ? memories : memories.slice(0, 1 + FIRST_NODES);
  const cut = total > nodes.length && <small>{`The nearest ${nodes.length - 1} of ${count(total - 1)}`}</small>;
  return (
    <Section title="Links" actions={cut}>
      <div className="graph">
        <strong>This memory</strong>
        {nodes[0] && <Branches brain={brain} nodes={nodes} links={links} from={nodes[0]} />}
      </div>
      {nodes.length < memories.length && <Button onClick={() => setShowsAll(true)}>Show more links</Button>}
    </Section>
  );
}
