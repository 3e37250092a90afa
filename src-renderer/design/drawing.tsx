// One page of a design. A picture of the whole page is always there, so moving needs no waiting. When the user zooms in
// further than that picture is sharp, a second one of the part in view is laid over it.
import { Download, ZoomIn, ZoomOut } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, type Reply, useAction, useRead } from '../kit/api.ts';
import { Button } from '../kit/controls.tsx';
import { download } from '../kit/download.ts';
import { useSettled } from '../kit/hooks.ts';
import { toast } from '../kit/toasts.tsx';
import { type Area, type Camera, fitting, inView, keptOn, onCanvas, panned, type Size, ZOOM_STEP } from './camera.ts';
import { Canvas, type Move } from './canvas.tsx';

export type View = Reply<typeof api.design.view.$post>;
type Picture = NonNullable<View['picture']>;

const SETTLE_MS = 150;
/** A PNG is exported at twice its size or more, unless that would take it past this many pixels on a side. */
const EXPORT_PIXELS = 6_000;

/** With neither, the whole page is fitted. A page or frame stays fitted as an agent changes it. */
type Aim = { frameId?: string; camera?: Camera };

type DetailProps = { stamp?: string; path: string; pageId: string; area: Area; canvas: Size; camera: Camera };

function Detail({ stamp, path, pageId, area, canvas, camera }: DetailProps): ReactNode {
  const wanted = useSettled(JSON.stringify({ path, pageId, area, scale: camera.zoom * devicePixelRatio }), SETTLE_MS);
  const { data } = useRead(
    ['design detail', stamp, wanted],
    () => api.design.detail.$post({ json: JSON.parse(wanted) }),
    {
      keepLast: true,
      large: true,
    },
  );
  return data && <img src={data.url} alt="" style={onCanvas(data.bounds, canvas, camera)} />;
}

type ExportProps = {
  path: string;
  pageId: string;
  fileName: string;
  area: Area;
  zoom: number;
  part: { nodeId?: string; area?: Area };
};

function ExportButtons({ path, pageId, fileName, area, zoom, part }: ExportProps): ReactNode {
  const sharp = Math.min(Math.max(2, Math.ceil(zoom)), Math.floor(EXPORT_PIXELS / Math.max(area.width, area.height)));
  const save = useAction((format: 'png' | 'svg') =>
    api.design.export.$post({
      json: { path, pageId, format, ...part, scale: format === 'png' && sharp > 1 ? sharp : undefined },
    }),
  );
  return (['png', 'svg'] as const).map((format) => (
    <Button
      key={format}
      icon={Download}
      aria-label={`Export ${format.toUpperCase()}`}
      busy={save.isPending && save.variables === format}
      onClick={() =>
        save.mutate(format, {
          onSuccess({ base64, notes }) {
            download(base64, `${fileName}.${format}`);
            if (notes.length > 0) toast(notes.join(' '), 'bad');
          },
        })
      }
    >
      {format.toUpperCase()}
    </Button>
  ));
}

type DrawingProps = { path: string; view: View; picture: Picture; pageName: string };

export function Drawing({ path, view: { name, pageId, frames, stamp }, picture, pageName }: DrawingProps): ReactNode {
  const [canvas, setCanvas] = useState<Size>({ width: 0, height: 0 });
  const [aim, setAim] = useState<Aim>({});
  const page = picture.bounds;
  const frameOf = ({ frameId }: Aim) => frames.find(({ id }) => id === frameId);
  const cameraOf = (each: Aim): Camera =>
    keptOn(page, canvas, each.camera ?? fitting(frameOf(each)?.bounds ?? page, canvas));
  const [frame, camera] = [frameOf(aim), cameraOf(aim)];

  const move = (change: Move): void => setAim((last) => ({ camera: change(cameraOf(last)) }));
  const zoom = (factor: number, right = 0, down = 0): void =>
    move((last) => {
      const zoomed = keptOn(page, canvas, { ...last, zoom: last.zoom * factor });
      return panned({ ...panned(last, right, down), zoom: zoomed.zoom }, -right, -down);
    });

  const visible = inView(page, canvas, camera);
  const isPart = !frame && (visible.width < page.width || visible.height < page.height);
  return (
    <>
      <nav className="frame-list" aria-label="Frames">
        <Button aria-pressed={!frame && !aim.camera} onClick={() => setAim({})}>
          Whole page
        </Button>
        {frames.map(({ id, name }) => (
          <Button key={id} title={name} aria-pressed={id === frame?.id} onClick={() => setAim({ frameId: id })}>
            <span className="one-line">{name || 'Frame'}</span>
          </Button>
        ))}
      </nav>
      <Canvas onMove={move} onZoom={zoom} onFit={() => setAim({})} onResize={setCanvas}>
        <img src={picture.url} alt={`${pageName} of ${name}`} style={onCanvas(page, canvas, camera)} />
        {camera.zoom * devicePixelRatio > picture.scale && (
          // The key drops the old detail when the design changes.
          <Detail
            key={stamp}
            stamp={stamp}
            path={path}
            pageId={pageId}
            area={visible}
            canvas={canvas}
            camera={camera}
          />
        )}
        {frame && <div className="chosen-frame" style={onCanvas(frame.bounds, canvas, camera)} />}
      </Canvas>
      <div className="inline">
        <Button icon={ZoomOut} title="Zoom out" onClick={() => zoom(1 / ZOOM_STEP)} />
        <output className="zoom-level" aria-label="Zoom">
          {camera.zoom < 0.01 ? '<1' : Math.round(camera.zoom * 100)}%
        </output>
        <Button icon={ZoomIn} title="Zoom in" onClick={() => zoom(ZOOM_STEP)} />
        <small className="grow one-line export-subject">
          Export {frame ? `“${frame.name}”` : isPart ? 'the part in view' : 'the whole page'}
        </small>
        <ExportButtons
          path={path}
          pageId={pageId}
          fileName={`${name} - ${frame?.name ?? pageName}`}
          area={frame?.bounds ?? visible}
          zoom={camera.zoom}
          part={{ nodeId: frame?.id, area: isPart ? visible : undefined }}
        />
      </div>
      {picture.notes.length > 0 && <small>{picture.notes.join(' ')}</small>}
    </>
  );
}
