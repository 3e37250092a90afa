import type { UseQueryResult } from '@tanstack/react-query';
import { useEffect } from 'react';
import { api, queryClient, type Reply, useRead } from '../kit/api.ts';
import { IN_BRAIN, LIVE_MS } from '../kit/shared-reads.ts';

export type Source = Reply<typeof api.sources.$get>[number];

export const useSources = (): UseQueryResult<Source[]> =>
  useRead(['sources'], () => api.sources.$get(), { every: LIVE_MS });

/** A sync in the background is no client's call, so the call log does not show that it changed a brain. */
export function useSyncedChanges(): void {
  const syncs = useSources()
    .data?.map(({ synced_at }) => synced_at)
    .join();
  useEffect(() => {
    if (syncs !== undefined) void queryClient.invalidateQueries({ queryKey: [IN_BRAIN] }, { cancelRefetch: false });
  }, [syncs]);
}
