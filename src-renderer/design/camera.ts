// The arithmetic of zooming and panning. "Page" units are the design's own, and pixels are the canvas's.

export type Size = { width: number; height: number };
export type Area = Size & { x: number; y: number };

/** `x` and `y` are the point of the page at the middle of the canvas. `zoom` is pixels for each unit. */
export type Camera = { x: number; y: number; zoom: number };

export const ZOOM_STEP = 1.5;
const MOST_ZOOM = 16;
const MOST_FITTING_ZOOM = 2;
const MARGIN_PIXELS = 16;

const clamp = (value: number, least: number, most: number): number => Math.min(Math.max(value, least), most);

export function fitting(area: Area, canvas: Size): Camera {
  const room = (side: number): number => Math.max(1, side - 2 * MARGIN_PIXELS);
  const zoom = Math.min(room(canvas.width) / area.width, room(canvas.height) / area.height, MOST_FITTING_ZOOM);
  return { x: area.x + area.width / 2, y: area.y + area.height / 2, zoom };
}

export const panned = ({ x, y, zoom }: Camera, right: number, down: number): Camera => ({
  x: x + right / zoom,
  y: y + down / zoom,
  zoom,
});

/** Keeps the middle of the canvas on the page, and the page from shrinking to a speck, so that nobody gets lost. */
export function keptOn(page: Area, canvas: Size, { x, y, zoom }: Camera): Camera {
  return {
    x: clamp(x, page.x, page.x + page.width),
    y: clamp(y, page.y, page.y + page.height),
    zoom: clamp(zoom, fitting(page, canvas).zoom / 4, MOST_ZOOM),
  };
}

/** The part of the page that is in view, in whole units. */
export function inView(page: Area, canvas: Size, camera: Camera): Area {
  const [across, down] = [canvas.width / camera.zoom / 2, canvas.height / camera.zoom / 2];
  const [x, y] = [Math.floor(Math.max(page.x, camera.x - across)), Math.floor(Math.max(page.y, camera.y - down))];
  const right = Math.ceil(Math.min(page.x + page.width, camera.x + across));
  const bottom = Math.ceil(Math.min(page.y + page.height, camera.y + down));
  return { x, y, width: Math.max(1, right - x), height: Math.max(1, bottom - y) };
}

/** Where an area of the page lies on the canvas, as a style. */
export const onCanvas = (area: Area, canvas: Size, { x, y, zoom }: Camera) => ({
  left: canvas.width / 2 + (area.x - x) * zoom,
  top: canvas.height / 2 + (area.y - y) * zoom,
  width: area.width * zoom,
  height: area.height * zoom,
});
