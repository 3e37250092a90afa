export const KEEP = ['newer', 'older', 'both'] as const;

export type Decision = { older_id: string; newer_id: string; keep: (typeof KEEP)[number] };
