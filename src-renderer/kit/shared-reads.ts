import type { UseQueryResult } from '@tanstack/react-query';
import { useEffect } from 'react';
import { type Action, api, bodyOf, queryClient, type Reply, useAction, useRead } from './api.ts';

export type Status = Reply<typeof api.status.$get>;
export type Brain = Status['brains'][number];
type ClientList = Reply<typeof api.clients.$get>;
export type Client = ClientList['known'][number];
export type Health = Reply<typeof api.brains.health.$post>;
export type Call = Reply<typeof api.diagnostics.calls.$get>[number];

export const LIVE_MS = 2_000;

const OPENING_WAIT_MS = 200;

/** Keys that start with this are read again when a client changes a brain. */
export const IN_BRAIN = 'brain';

const healthKey = (brain: string): string[] => [IN_BRAIN, 'health', brain];

export const briefingKey = (brain: string): string[] => [IN_BRAIN, 'briefing', brain, new Date().toDateString()];

/** Lets the first page be drawn once, with its data. If this is slow or fails, each part makes its own read. */
export async function readOpening(): Promise<void> {
  const tooLate = new Promise<undefined>((resolve) => setTimeout(resolve, OPENING_WAIT_MS));
  const opening = await Promise.race([bodyOf(api.opening.$get()).catch(() => undefined), tooLate]);
  if (!opening) return;
  const { health, briefing, ...others } = opening;
  for (const [name, data] of Object.entries(others)) queryClient.setQueryData([name], data);
  queryClient.setQueryData(healthKey(''), health);
  queryClient.setQueryData(briefingKey(''), briefing);
}

export const useStatus = (): UseQueryResult<Status> => useRead(['status'], () => api.status.$get(), { every: LIVE_MS });

export const useWindowInfo = (): UseQueryResult<Reply<typeof api.window.$get>> =>
  useRead(['window'], () => api.window.$get());

export const useClients = (): UseQueryResult<ClientList> =>
  useRead(['clients'], () => api.clients.$get(), { every: LIVE_MS });

export const useCalls = (): UseQueryResult<Call[]> =>
  useRead(['calls'], () => api.diagnostics.calls.$get(), { every: LIVE_MS });

export const useHealth = (brain: string, every?: number): UseQueryResult<Health> =>
  useRead(healthKey(brain), () => api.brains.health.$post({ json: { brain } }), { every });

/** A server counts every read, so a brain is not polled. The call log, which is on this computer, shows when it changed. */
export function useBrainChanges(): void {
  const lastChange = useCalls().data?.find(({ changesBrain, inWindow }) => changesBrain && !inWindow)?.seq;
  useEffect(() => {
    if (lastChange) void queryClient.invalidateQueries({ queryKey: [IN_BRAIN] }, { cancelRefetch: false });
  }, [lastChange]);
}

export const useSettings = (): UseQueryResult<Reply<typeof api.settings.$get>> =>
  useRead(['settings'], () => api.settings.$get());

export const usePreferenceChange = (): Action<object, Parameters<typeof api.window.preferences.$post>[0]['json']> =>
  useAction((json) => api.window.preferences.$post({ json }));
