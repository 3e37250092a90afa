import { type KeyboardEvent, type ReactNode, useEffect, useEffectEvent, useRef } from 'react';
import { type Camera, panned, type Size, ZOOM_STEP } from './camera.ts';

const KEY_PAN_PIXELS = 60;
const WHEEL_PIXELS_TO_DOUBLE = 200;
const ARROWS: Record<string, [right: number, down: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const ZOOM_KEYS: Record<string, number> = { '+': ZOOM_STEP, '=': ZOOM_STEP, '-': 1 / ZOOM_STEP };

export type Move = (camera: Camera) => Camera;

type CanvasProps = {
  onMove(move: Move): void;
  /** `right` and `down` are the pixels from the middle to the point that must stay still. */
  onZoom(factor: number, right?: number, down?: number): void;
  onFit(): void;
  onResize(size: Size): void;
  children: ReactNode;
};

/** Turns dragging, scrolling, pinching and keys into moves of the camera. */
export function Canvas({ onMove, onZoom, onFit, onResize, children }: CanvasProps): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const dragged = useRef({ x: 0, y: 0 });
  const pan = (right: number, down: number): void => onMove((camera) => panned(camera, right, down));

  const onWheel = useEffectEvent((event: WheelEvent, canvas: HTMLElement) => {
    event.preventDefault();
    // A pinch on a trackpad arrives as a wheel with Ctrl.
    if (!event.ctrlKey && !event.metaKey) return pan(event.deltaX, event.deltaY);
    const { x, y, width, height } = canvas.getBoundingClientRect();
    onZoom(
      2 ** (-event.deltaY / WHEEL_PIXELS_TO_DOUBLE),
      event.clientX - x - width / 2,
      event.clientY - y - height / 2,
    );
  });
  const measure = useEffectEvent((canvas: HTMLElement) =>
    onResize({ width: canvas.clientWidth, height: canvas.clientHeight }),
  );
  useEffect(() => {
    const canvas = element.current as HTMLElement;
    const [observer, listening] = [new ResizeObserver(() => measure(canvas)), new AbortController()];
    observer.observe(canvas);
    // React's own wheel listeners are passive, and could not keep the browser from zooming the whole window.
    canvas.addEventListener('wheel', (event) => onWheel(event, canvas), { passive: false, signal: listening.signal });
    return () => {
      observer.disconnect();
      listening.abort();
    };
  }, []);

  function onKeyDown(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [arrow, factor] = [ARROWS[event.key], ZOOM_KEYS[event.key]];
    if (arrow) pan(arrow[0] * KEY_PAN_PIXELS, arrow[1] * KEY_PAN_PIXELS);
    else if (factor) onZoom(factor);
    else if (event.key === '0') onFit();
    else return;
    event.preventDefault();
  }

  return (
    <div
      ref={element}
      className="canvas movable"
      role="application"
      aria-label="Canvas. The arrow keys move it, plus and minus zoom, and 0 shows the whole page."
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the canvas takes keys.
      tabIndex={0}
      onKeyDown={onKeyDown}
      onPointerDown={({ currentTarget, pointerId, button, clientX: x, clientY: y }) => {
        if (button === 2) return;
        currentTarget.setPointerCapture(pointerId);
        dragged.current = { x, y };
      }}
      onPointerMove={({ currentTarget, pointerId, clientX: x, clientY: y }) => {
        if (!currentTarget.hasPointerCapture(pointerId)) return;
        pan(dragged.current.x - x, dragged.current.y - y);
        dragged.current = { x, y };
      }}
    >
      {children}
    </div>
  );
}
