import { type Lazy, lazy } from '../../base/lazy.ts';
import { type Caller, provide, type Tool } from '../../base/tool.ts';
import type { Brain } from '../../brain/brain.ts';
import { maskCredentials } from '../../brain/text/credentials.ts';
import { namedDomain } from '../../brain/tools/context.ts';
import { sourceTools } from '../../brain/tools/sources.ts';
import { runTool } from '../../mcp/run-tool.ts';
import type { Library } from '../../sources/sync/library.ts';
import type { Source } from '../../sources/sync/registry.ts';
import type { Shelf } from '../../sources/sync/shelf.ts';
import { type ImportNeeds, importTools } from '../../sources/tools.ts';
import { typedCall } from '../call.ts';
import type { HostParts } from '../group.ts';

export type SourceParts = {
  library: Lazy<Library>;
  /** `brain_import` reads files here, so it is never sent on to a server. */
  importTools: Tool[];
  /** For a brain that a command has opened by itself. */
  shelfIn(brain: Brain, source: Source, caller: Caller): Shelf;
};

/** Joins `sources/`, which reads files, to the brain's tools, which go to the source's server if it has one. */
export function wireSources({ home, log }: HostParts, brainTools: Tool[]): SourceParts {
  function shelfOn(tools: Tool[], { id: source, domain, server }: Source, caller: Caller, signal?: AbortSignal): Shelf {
    const { client, cwd, settings } = caller;
    const context = { client, cwd, settings: { ...settings, BRAIN_URL: server }, signal };
    const call = typedCall((name, input) =>
      runTool(tools.find((tool) => tool.name === name) as Tool, input, context, { log, record() {} }),
    );
    return {
      state: (input) => call('brain_source_state', { source, domain, ...input }),
      claim: (input) => call('brain_source_claim', { source, domain, ...input }),
      files: (input) => call('brain_source_files', { source, domain, ...input }),
      put: (input) => call('brain_source_put', { source, domain, ...input }),
      outline: (input) => call('brain_source_outline', { source, domain, ...input }),
      link: (input) => call('brain_source_link', { source, domain, ...input }),
      finish: (input) => call('brain_source_finish', { source, domain, ...input }),
      remove: (input) => call('brain_source_remove', { source, domain, ...input }),
    };
  }
  const library = lazy(async () => {
    const { Library } = await import('../../sources/sync/library.ts');
    return new Library({ home, mask: maskCredentials, shelfOf: (...what) => shelfOn(brainTools, ...what) });
  });
  return {
    library,
    importTools: provide<ImportNeeds>(importTools, async (call) => ({
      library: await library(),
      domainOf: (named) => namedDomain(named, call),
    })),
    shelfIn: (brain, source, caller) =>
      shelfOn(
        provide(sourceTools, () => ({ brain, callStats: async () => [] })),
        source,
        caller,
      ),
  };
}
