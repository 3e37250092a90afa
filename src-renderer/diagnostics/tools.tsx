import { type ReactNode, useState } from 'react';
import { api, useAction, useRead } from '../kit/api.ts';
import { Switch } from '../kit/controls.tsx';
import { count, duration, plural } from '../kit/format.ts';
import { Row } from '../kit/layout.tsx';
import { LIVE_MS } from '../kit/shared-reads.ts';
import { Loaded, Notice } from '../kit/states.tsx';
import type { Tool, ToolGroup } from './tool.ts';
import { TryDialog } from './try-dialog.tsx';

const TITLES: Record<ToolGroup['name'], string> = {
  brain: 'Brain',
  brand: 'Brand',
  team: 'Virtual team',
  design: 'Design',
};

function ToolTable({ tools, onTry }: { tools: Tool[]; onTry(tool: Tool): void }): ReactNode {
  return (
    <table className="tool-table">
      <thead>
        <tr>
          <th>Tool</th>
          <th className="number">Calls</th>
          <th className="number">Errors</th>
          <th className="number">Median</th>
          <th className="number" title="19 of 20 calls were at least this quick">
            95%
          </th>
          <th className="number" title="Tokens in its replies">
            Tokens
          </th>
          <th className="number" title="Tokens that listing this tool adds to every chat">
            Listing
          </th>
        </tr>
      </thead>
      <tbody>
        {tools.map((tool) => (
          <tr key={tool.name} className={tool.stats ? undefined : 'muted'}>
            <td>
              <button type="button" className="link" title={tool.description} onClick={() => onTry(tool)}>
                <code>{tool.name}</code>
              </button>
            </td>
            <td className="number">{count(tool.stats?.calls ?? 0)}</td>
            <td className={tool.stats?.errors ? 'number bad' : 'number'}>{count(tool.stats?.errors ?? 0)}</td>
            <td className="number">{tool.stats ? duration(tool.stats.p50_ms) : '–'}</td>
            <td className="number">{tool.stats ? duration(tool.stats.p95_ms) : '–'}</td>
            <td className="number">{count(tool.stats?.estimated_tokens ?? 0)}</td>
            <td className="number">{count(tool.listingTokens)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Tools(): ReactNode {
  const [trying, setTrying] = useState<Tool>();
  const tools = useRead(['tools'], () => api.diagnostics.tools.$get(), { every: LIVE_MS * 2 });
  const save = useAction((enabled: ToolGroup['name'][]) => api.diagnostics.groups.$post({ json: { enabled } }), {
    said: 'Saved. Quit and reopen your AI apps to see the change.',
  });
  return (
    <Loaded read={tools}>
      {({ groups, fixedByEnvironment }) => {
        const enabled = groups.filter((group) => group.enabled).map(({ name }) => name);
        return (
          <div className="stack">
            <p className="muted">
              The last seven days. Choose a tool to try it, or switch off a group that you never use.
            </p>
            {fixedByEnvironment && (
              <Notice tone="info" title="FRAME_SURFACES is set for this app, so the switches are locked." />
            )}
            {groups.map(({ name, enabled: on, tools: list }) => (
              <section key={name} className="card" aria-label={TITLES[name]}>
                <Row
                  title={TITLES[name]}
                  detail={`${plural(list.length, 'tool')}, adding about ${count(list.reduce((sum, tool) => sum + tool.listingTokens, 0))} tokens to each chat`}
                >
                  <Switch
                    label={`Offer ${TITLES[name]} tools`}
                    on={on}
                    disabled={fixedByEnvironment || (on && enabled.length === 1)}
                    onChange={(next) =>
                      save.mutate(next ? [...enabled, name] : enabled.filter((other) => other !== name))
                    }
                  />
                </Row>
                {on && <ToolTable tools={list} onTry={setTrying} />}
              </section>
            ))}
            {trying && <TryDialog tool={trying} onClose={() => setTrying(undefined)} />}
          </div>
        );
      }}
    </Loaded>
  );
}
