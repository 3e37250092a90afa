import { useInfiniteQuery, useMutation } from '@tanstack/react-query';
import { ChevronLeft, ChevronRight, Download, Link } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { InputOf, ResultOf } from '../../src-main/host/call.ts';
import { Button, CopyButton } from '../kit/controls.tsx';
import { moment } from '../kit/format.ts';
import { Failure, Loading, Notice } from '../kit/states.tsx';
import { Findings } from '../preview/findings.tsx';
import { messagesOf, Warnings } from '../preview/warnings.tsx';
import { callTool, type Shown, tellModel } from './chat.ts';
import { Picture } from './picture.tsx';
import { Question } from './question.tsx';

type Draft = InputOf<'frame_pdf_preview_html'>;
type Pdf = ResultOf<'frame_pdf_generate'>;
type Props = Shown<InputOf<'frame_pdf_generate'>, Pdf | ResultOf<'frame_pdf_preview_html'>>;

const folderOf = (path: string): string => path.replace(/[^/\\]*$/, '');

/** The pages come a few at a time, as the reader reaches them. */
function usePages(draft: Draft) {
  const [page, setPage] = useState(1);
  const read = useInfiniteQuery({
    queryKey: ['pages'],
    queryFn: ({ pageParam: first }) => callTool('frame_pdf_pages', { ...draft, first }),
    initialPageParam: 1,
    getNextPageParam: ({ images }, _, first) => first + images.length,
  });
  const images = read.data?.pages.flatMap((batch) => batch.images) ?? [];
  async function turnTo(next: number): Promise<void> {
    if (next <= images.length || (await read.fetchNextPage()).isSuccess) setPage(next);
  }
  return { read, page, turnTo, image: images[page - 1], ...read.data?.pages[0]?.value };
}

function Pages({ read, page, pages = 0, image, turnTo }: ReturnType<typeof usePages>): ReactNode {
  return (
    <>
      <Failure error={read.error} retry={() => (read.data ? turnTo(page + 1) : read.refetch())} />
      {read.isPending && <Loading />}
      {image && <Picture src={image} alt={`Page ${page} of ${pages}`} />}
      {pages > 1 && (
        <div className="inline pager">
          <Button icon={ChevronLeft} title="Previous page" disabled={page === 1} onClick={() => turnTo(page - 1)} />
          <span role="status">
            Page {page} of {pages}
          </span>
          <Button
            icon={ChevronRight}
            title="Next page"
            disabled={page === pages}
            busy={read.isFetchingNextPage}
            onClick={() => turnTo(page + 1)}
          />
        </div>
      )}
    </>
  );
}

function SharedLink({ url, expires_at }: Pdf): ReactNode {
  if (!url) return null;
  return (
    <Notice
      tone="good"
      title={`Anyone with this link can download it${expires_at ? ` until ${moment(expires_at)}` : ''}`}
      action={<CopyButton text={() => url}>Copy link</CopyButton>}
    >
      <span className="verbatim link-text">{url}</span>
    </Notice>
  );
}

/** A preview or a PDF. Its buttons always make a new file, so they never replace one that has changed since. */
export function DocumentView({ input, value }: Props): ReactNode {
  const { show_pages, output_path, overwrite, share, ...draft } = input;
  const [pdf, setPdf] = useState('pages' in value ? value : undefined);
  const [isAsking, setAsking] = useState(false);
  const pages = usePages(draft);
  const make = useMutation({
    async mutationFn(share: boolean) {
      const made = await callTool('frame_pdf_generate', { ...draft, share, output_path: pdf && folderOf(pdf.path) });
      const { path, url } = made.value;
      tellModel(`saved the PDF as ${path}${url ? ` and shared it at ${url}` : ''}`);
      setPdf(made.value);
      setAsking(false);
    },
  });
  function ask(isOpen: boolean): void {
    if (make.isPending) return;
    make.reset();
    setAsking(isOpen);
  }
  return (
    <>
      <header className="inline wrap">
        <div className="grow">
          <h1 dir="auto">{pages.title || draft.title || 'Document'}</h1>
          <small className="verbatim" role="status">
            {pdf ? `Saved as ${pdf.path}` : 'A preview. No PDF is saved yet.'}
          </small>
        </div>
        {!pdf && (
          <Button icon={Download} busy={make.isPending} onClick={() => make.mutate(false)}>
            Save PDF
          </Button>
        )}
        {pages.can_share && !pdf?.url && (
          <Button icon={Link} onClick={() => ask(true)}>
            Share…
          </Button>
        )}
      </header>
      {isAsking ? (
        <Question
          title="Share this PDF by link?"
          action={make}
          confirm={{ label: 'Upload and share', run: () => make.mutate(true) }}
          onClose={() => ask(false)}
        >
          It goes to your team’s server, and anyone who has the link can download it for seven days. A copy of what is
          shared is saved {pdf ? 'beside the first file' : 'in Downloads'}.
        </Question>
      ) : (
        <Failure error={make.error} />
      )}
      {pdf?.share_error && !isAsking && (
        <Notice tone="bad" title="It is saved, but not shared">
          {`${pdf.share_error.message} ${pdf.share_error.fix}`}
        </Notice>
      )}
      {pdf && <SharedLink {...pdf} />}
      <Pages {...pages} />
      <Warnings messages={messagesOf((pdf ?? value).warnings)} />
      <Findings findings={value.findings} strict={draft.mode === 'strict'} />
      {value.more_findings && <small>There are more findings than fit here. Ask for the rest in the chat.</small>}
    </>
  );
}
