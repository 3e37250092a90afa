import {
  keepPreviousData,
  QueryClient,
  type UseMutationResult,
  type UseQueryResult,
  useMutation,
  useQuery,
} from '@tanstack/react-query';
import { hc } from 'hono/client';
import { useEffect, useRef } from 'react';
import type { PanelApi } from '../../src-main/panel/api.ts';
import { ApiError } from './api-error.ts';
import { toast } from './toasts.tsx';

const APP_STOPPED = {
  code: 'app.stopped',
  message: 'Frame Companion is not running.',
  fix: 'Start it again, and use the window that it opens.',
};

async function request(...args: Parameters<typeof fetch>): Promise<Response> {
  const response = await fetch(...args).catch(() => undefined);
  if (response?.ok) return response;
  const refusal = await response?.json().catch(() => undefined);
  throw new ApiError(refusal?.error ?? APP_STOPPED);
}

export const api = hc<PanelApi>(new URL('api', location.href).href, { fetch: request });

// The app is on this machine, so being offline is no reason to wait. Polling pauses while the window is hidden.
export const queryClient = new QueryClient({
  defaultOptions: { queries: { networkMode: 'always', retry: false }, mutations: { networkMode: 'always' } },
});

export type Sent<Body> = Promise<{ json(): Promise<Body> }>;

/** The body of a route's reply, as in `Reply<typeof api.status.$get>`. */
export type Reply<Route extends (...args: never[]) => Sent<unknown>> =
  ReturnType<Route> extends Sent<infer Body> ? Body : never;

export const bodyOf = async <Body>(sent: Sent<Body>): Promise<Body> => (await sent).json();

type ReadOptions = {
  /** Milliseconds between reads while the window is visible. */
  every?: number;
  enabled?: boolean;
  /** Shows the last answer while the answer for a new key is on its way. */
  keepLast?: boolean;
  /** Pictures are dropped as soon as nothing shows them. */
  large?: boolean;
};

export function useRead<Body>(
  key: readonly unknown[],
  send: () => Sent<Body>,
  options: ReadOptions = {},
): UseQueryResult<Body> {
  return useQuery({
    queryKey: key,
    queryFn: () => bodyOf(send()),
    refetchInterval: options.every,
    // Several parts of a page share one polled read, and each would repeat it as it appears.
    staleTime: options.every && options.every / 4,
    enabled: options.enabled,
    gcTime: options.large ? 0 : undefined,
    placeholderData: options.keepLast ? keepPreviousData : undefined,
  });
}

export type ActionOptions<Body> = {
  /** Confirms the action in a toast. */
  said?: string;
  /** The caller shows a failure next to its cause. Otherwise, or once the caller has left the screen, it is a toast. */
  failsInPlace?: boolean;
  done?(body: Body): void;
};

export type Action<Body, Input = void> = UseMutationResult<Body, Error, Input>;

/** Something that the user does. Whatever is on screen is read again afterwards. */
export function useAction<Body, Input = void>(
  send: (input: Input) => Sent<Body>,
  { said, failsInPlace, done }: ActionOptions<Body> = {},
): Action<Body, Input> {
  const isShown = useRef(false);
  useEffect(() => {
    isShown.current = true;
    return () => {
      isShown.current = false;
    };
  }, []);
  return useMutation({
    mutationFn: (input: Input) => bodyOf(send(input)),
    onSuccess(body) {
      if (said) toast(said);
      done?.(body);
    },
    onError(error) {
      if (!failsInPlace || !isShown.current)
        toast(`${error.message} ${error instanceof ApiError ? error.fix : ''}`, 'bad');
    },
    onSettled: () => void queryClient.invalidateQueries(),
  });
}
