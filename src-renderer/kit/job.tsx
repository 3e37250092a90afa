import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { JobName, JobProgress } from '../../src-main/panel/jobs.ts';
import { type Action, type ActionOptions, api, bodyOf, type Sent, useAction } from './api.ts';
import { ApiError } from './api-error.ts';
import { Button } from './controls.tsx';
import { plural } from './format.ts';
import { toast } from './toasts.tsx';

const WATCH_MS = 250;

/** Work that is under way. */
export type Running = JobProgress & { stopping?: boolean; cancel(): void };

export type Job<Body, Input = void> = Omit<Action<Body, Input>, 'error'> & { running?: Running; error: Error | null };

/**
 * An action that the app runs through `Jobs`. It goes on when the user leaves the page, and is found again on their
 * return. After a Cancel, its `error` says how far it got.
 */
export function useJob<Body, Input = void>(
  name: JobName,
  send: (input: Input) => Sent<Body>,
  options: Omit<ActionOptions<Body>, 'failsInPlace'> = {},
): Job<Body, Input> {
  const action = useAction(send, { ...options, failsInPlace: true });
  const [stopping, setStopping] = useState(false);
  // Each poll repeats the Cancel, since the first may arrive before the work has begun.
  const cancelled = useRef(false);
  const watch = useQuery({
    queryKey: ['job', name],
    queryFn: () => bodyOf(api.jobs.$post({ json: { name, cancel: cancelled.current } })),
    refetchInterval: ({ state }) => (action.isPending || state.data?.running ? WATCH_MS : false),
    gcTime: 0,
  });
  const [wasFound, setFound] = useState(false);
  const isFound = action.isIdle && watch.data?.running !== undefined;
  if (isFound && !wasFound) setFound(true);
  const isRunning = action.isPending || isFound;
  const failure = wasFound && action.isIdle && watch.data?.failure;
  const hasFinished = wasFound && action.isIdle && !isFound && !failure;
  useEffect(() => {
    if (!hasFinished) return;
    toast('Finished');
    setFound(false);
  }, [hasFinished]);
  useEffect(() => {
    if (isRunning) return;
    cancelled.current = false;
    setStopping(false);
  }, [isRunning]);

  function cancel(): void {
    cancelled.current = true;
    setStopping(true);
    void watch.refetch();
  }

  const error = failure ? new ApiError(failure) : action.error;
  return { ...action, error, running: isRunning ? { ...watch.data?.running, stopping, cancel } : undefined };
}

const timeLeft = (seconds: number): string =>
  `About ${seconds < 55 ? plural(Math.max(1, Math.ceil(seconds / 5)) * 5, 'second') : plural(Math.round(seconds / 60), 'minute')} left`;

export function Progress({ share, soFar, secondsLeft, stopping }: Running): ReactNode {
  return (
    <div className="inline grow">
      <progress aria-label="Progress" value={share || undefined} />
      <small className="grow">{stopping ? 'Stopping…' : soFar}</small>
      {secondsLeft !== undefined && !stopping && <small>{timeLeft(secondsLeft)}</small>}
    </div>
  );
}

export function ProgressWithCancel(running: Running): ReactNode {
  return (
    <div className="inline grow">
      <Progress {...running} />
      <Button onClick={running.cancel}>Cancel</Button>
    </div>
  );
}
