import type { api, Reply } from '../kit/api.ts';

export type ToolGroup = Reply<typeof api.diagnostics.tools.$get>['groups'][number];
export type Tool = ToolGroup['tools'][number];
