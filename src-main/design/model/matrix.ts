import { refuse } from './checks.ts';
import type { Matrix, Point } from './types.ts';

export const IDENTITY: Matrix = [1, 0, 0, 1, 0, 0];

const SMALLEST_DETERMINANT = 1e-12;

export const translation = (x: number, y: number): Matrix => [1, 0, 0, 1, x, y];

/** Applies `n` first. */
export const multiply = (m: Matrix, n: Matrix): Matrix => [
  m[0] * n[0] + m[2] * n[1],
  m[1] * n[0] + m[3] * n[1],
  m[0] * n[2] + m[2] * n[3],
  m[1] * n[2] + m[3] * n[3],
  m[0] * n[4] + m[2] * n[5] + m[4],
  m[1] * n[4] + m[3] * n[5] + m[5],
];

export const mapPoint = (m: Matrix, { x, y }: Point): Point => ({
  x: m[0] * x + m[2] * y + m[4],
  y: m[1] * x + m[3] * y + m[5],
});

/** Clockwise on the page. Quarter turns are exact, so that upright shapes stay upright. */
export function rotation(degrees: number, { x, y }: Point): Matrix {
  const radians = ((degrees % 360) * Math.PI) / 180;
  const settle = (value: number): number => (degrees % 90 === 0 ? Math.round(value) : value);
  const [cos, sin] = [settle(Math.cos(radians)), settle(Math.sin(radians))];
  return [cos, sin, -sin, cos, x - cos * x + sin * y, y - sin * x - cos * y];
}

const overflow = (): never => refuse('matrix.computation-overflow', 'is too large to compute with');

function usableDeterminant(m: Matrix): number {
  const determinant = m[0] * m[3] - m[1] * m[2];
  if (!Number.isFinite(determinant)) overflow();
  if (Math.abs(determinant) < SMALLEST_DETERMINANT) refuse('matrix.singular', 'must not scale a shape down to nothing');
  return determinant;
}

export function checkMatrix(value: unknown): Matrix {
  if (!Array.isArray(value) || value.length !== 6) refuse('matrix.invalid', 'must be an array of six numbers');
  const bad = value.findIndex((element) => !Number.isFinite(element));
  if (bad !== -1) refuse('matrix.invalid', 'must be a finite number', `/${bad}`);
  const matrix = value as unknown as Matrix;
  usableDeterminant(matrix);
  return matrix;
}

/** Checks a product of valid matrices. There, a non-finite element means an overflow, and is reported as one. */
export const checkProduct = (m: Matrix): Matrix => (m.every(Number.isFinite) ? checkMatrix(m) : overflow());

export function invert(m: Matrix): Matrix {
  if (!m.every(Number.isFinite)) refuse('matrix.invalid', 'must have a finite position and scale on the page');
  const [a, b, c, d, e, f] = m;
  const det = usableDeterminant(m);
  const inverse: Matrix = [d / det, -b / det, -c / det, a / det, (c * f - d * e) / det, (b * e - a * f) / det];
  return inverse.every(Number.isFinite) ? inverse : overflow();
}
