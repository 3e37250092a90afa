import { array, type Check, each, id, newId, number, object, refuse } from './checks.ts';
import type { Network, Point, Segment, Vertex } from './types.ts';

const coordinate = number(-10_000_000, 10_000_000);
const point = object<Point>({ x: coordinate, y: coordinate });
const controls = object<Pick<Segment, 'startControl' | 'endControl'>>({ startControl: point, endControl: point });

function checkVertices(value: unknown): Vertex[] {
  const seen = new Set<string>();
  const vertex = object<Vertex>({ id: (given) => newId(given, seen, 'path.vertex-duplicate'), position: point });
  return each(array(value, 'path.vertices-limit', 2, 10_000), vertex);
}

function checkSegments(value: unknown, { vertices }: Network): Segment[] {
  const seen = new Set<string>();
  const neighbours = new Map<string, string[]>(vertices.map((vertex) => [vertex.id, []]));
  const neighboursOf = (vertexId: string): string[] =>
    neighbours.get(vertexId) ?? refuse('path.vertex-missing', 'must name a vertex of this path');
  const vertexId = (given: unknown): string => {
    neighboursOf(id(given));
    return given as string;
  };
  // The format checks a segment's ends, then the segment as a whole, and only then its controls. Hence the second round.
  const unchecked: Check<Point> = (given) => given as Point;
  const ends = object<Segment>({
    id: (given) => newId(given, seen, 'path.segment-duplicate'),
    startVertexId: vertexId,
    endVertexId: (given, { startVertexId }) =>
      vertexId(given) === startVertexId ? refuse('path.self-edge', 'must differ from the start') : (given as string),
    startControl: unchecked,
    endControl: unchecked,
  });
  return each(array(value, 'path.segments-limit', 1, 20_000), (given) => {
    const { id: segmentId, startVertexId, endVertexId, ...rest } = ends(given);
    const [atStart, atEnd] = [neighboursOf(startVertexId), neighboursOf(endVertexId)];
    if (atStart.includes(endVertexId)) refuse('path.edge-duplicate', 'joins two vertices that are already joined');
    const segment = { id: segmentId, startVertexId, endVertexId, ...controls(rest) };
    if (Math.max(atStart.push(endVertexId), atEnd.push(startVertexId)) > 2) {
      refuse('path.branching-unsupported', 'is a third segment on one vertex, and paths cannot branch');
    }
    return segment;
  });
}

const lists = object<Network>({ vertices: checkVertices, segments: checkSegments });

export function checkNetwork(value: unknown): Network {
  const network = lists(value);
  const joined = new Set(network.segments.flatMap((segment) => [segment.startVertexId, segment.endVertexId]));
  const alone = network.vertices.findIndex((vertex) => !joined.has(vertex.id));
  if (alone !== -1) refuse('path.component-invalid', 'is a vertex without a segment', `/vertices/${alone}`);
  return network;
}

/** Closed means that every vertex has two segments. None may have more, so that is when there are as many segments as vertices. */
export const isClosed = ({ vertices, segments }: Network): boolean => vertices.length === segments.length;

/** A cubic Bézier curve: its start, two controls and end. */
type Curve = [Point, Point, Point, Point];
type Contour = { curves: Curve[]; closed: boolean };

const offset = (from: Point, by: Point): Point => ({ x: from.x + by.x, y: from.y + by.y });

/** Joins the segments, which may be stored in any order and direction, into chains and loops. */
export function contoursOf({ vertices, segments }: Network): Contour[] {
  const joints = new Map(vertices.map(({ id, position }) => [id, { position, segments: [] as Segment[] }]));
  const joint = (vertexId: string) => joints.get(vertexId) as { position: Point; segments: Segment[] };
  for (const segment of segments) {
    joint(segment.startVertexId).segments.push(segment);
    joint(segment.endVertexId).segments.push(segment);
  }
  const left = new Set(segments);
  const follow = (start: string, first: Segment): Contour => {
    const curves: Curve[] = [];
    let at = start;
    for (let next: Segment | undefined = first; next; next = joint(at).segments.find((other) => left.has(other))) {
      left.delete(next);
      const [from, to] = [joint(next.startVertexId).position, joint(next.endVertexId).position];
      const curve: Curve = [from, offset(from, next.startControl), offset(to, next.endControl), to];
      const forwards: boolean = next.startVertexId === at;
      curves.push(forwards ? curve : (curve.reverse() as Curve));
      at = forwards ? next.endVertexId : next.startVertexId;
    }
    return { curves, closed: at === start };
  };
  const contours: Contour[] = [];
  for (const [vertexId, { segments: joined }] of joints) {
    const [only, second] = joined;
    if (only && !second && left.has(only)) contours.push(follow(vertexId, only));
  }
  // A loop runs the way of its first segment, which decides its winding under the nonzero rule.
  for (const segment of left) contours.push(follow(segment.startVertexId, segment));
  return contours;
}
