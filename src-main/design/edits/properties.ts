import { DesignError } from '../errors.ts';
import { paintOf } from '../model/paint.ts';
import type { DesignNode, Size, TextNode } from '../model/types.ts';
import { changesNothing, Draft, type Edit } from './draft.ts';
import { checkTargets, lockedError, named, noChangeError } from './guards.ts';

/** In the order that the format checks them. A property can be set on any node that stores a field of that name. */
const SETTABLE = [
  'name',
  'visible',
  'locked',
  'opacity',
  'width',
  'height',
  'cornerRadii',
  'fill',
  'background',
  'stroke',
  'clipChildren',
  'content',
  'fontFamilies',
  'fontWeight',
  'fontSize',
  'lineHeight',
  'horizontalAlign',
  'layoutMode',
] as const;

type Colour = string | null;

export type Properties = Partial<Omit<TextNode, 'id' | 'parentId' | 'transform' | 'type' | 'fill'>> & {
  cornerRadii?: number[];
  clipChildren?: boolean;
  fill?: Colour;
  background?: Colour;
  strokeColor?: Colour;
  strokeWidth?: number;
};

/** Gives the size that a text's content needs. */
export type FitText = (text: TextNode) => Size;

/** The stored fields that these properties set. */
export function fieldsOf(properties: Properties): Partial<DesignNode> {
  const { fill, background, strokeColor, strokeWidth } = properties;
  const given: Record<string, unknown> = {
    ...properties,
    fill: fill && paintOf(fill),
    background: background && paintOf(background),
    stroke: strokeColor && { paint: paintOf(strokeColor), width: strokeWidth },
  };
  return Object.fromEntries(
    SETTABLE.filter((field) => given[field] !== undefined).map((field) => [field, given[field]]),
  );
}

export const fitted = (node: DesignNode, fitText?: FitText): DesignNode =>
  fitText && node.type === 'text' ? { ...node, ...fitText(node) } : node;

function checkSupported(node: DesignNode, fields: Partial<DesignNode>, fitting: boolean): void {
  const isText = node.type === 'text';
  const clearsText = (field: string, value: unknown): boolean => isText && field === 'fill' && value === null;
  const lacking = Object.entries(fields).find(([field, value]) => !(field in node) || clearsText(field, value));
  const field = lacking?.[0] ?? (fitting && !isText ? 'fitText' : undefined);
  if (!field) return;
  const message = `The ${named(node)} ${field in node ? 'cannot be without a' : 'has no'} ${field}.`;
  const fix = `It takes ${SETTABLE.filter((other) => other in node).join(', ')}.`;
  throw new DesignError('command.property-unsupported', `/patch/${field}`, message, fix);
}

export const setProperties =
  (nodeId: string, properties: Properties, fitText?: FitText): Edit =>
  (design) => {
    const [node] = checkTargets(design, [nodeId]) as [DesignNode];
    const fields = fieldsOf(properties);
    checkSupported(node, fields, fitText !== undefined);
    const onlyTheLock = !fitText && Object.keys(fields).join() === 'locked';
    const locked = design.lineage(onlyTheLock ? node.parentId : nodeId).find((member) => member.locked);
    if (locked) throw lockedError(design, locked);

    const draft = new Draft(design);
    draft.put(fitted({ ...node, ...fields } as DesignNode, fitText));
    const change = draft.finish((path) => path.replace(`/nodes/${design.position(nodeId)}/`, '/patch/'));
    if (changesNothing(change)) throw noChangeError();
    return { ...change, targets: [nodeId] };
  };
