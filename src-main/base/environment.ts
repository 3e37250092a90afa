import { resolveUserPath } from './paths.ts';

const PATH_SETTINGS = ['FRAME_MODEL_DIR', 'FRAME_BRAND_DIR', 'FRAME_PERSONAS_DIR'] as const;

/** Settings that each client may have its own value of. */
const SETTING_NAMES = [
  ...PATH_SETTINGS,
  'FRAME_SURFACES',
  'FRAME_EMBEDDINGS',
  'FRAME_TIME_ZONE',
  'FRAME_TOKEN_STORE',
  'FRAME_LLM_URL',
  'FRAME_LLM_MODEL',
  'FRAME_LLM_API_KEY',
  'HF_ENDPOINT',
  'BRAIN_URL',
  'BRAIN_API_KEY',
  'BRAIN_DEFAULT_DOMAIN',
  'BRAIN_ALLOW_HTTP',
  'BRAIN_TIMEOUT_MS',
] as const;

/** Settings that hold for a whole process. */
const NETWORK_NAMES = ['HTTPS_PROXY', 'HTTP_PROXY', 'NO_PROXY', 'NODE_EXTRA_CA_CERTS'] as const;

export type SettingName = (typeof SETTING_NAMES)[number];
export type SettingValues = Partial<Record<SettingName, string>>;
export type NetworkSettings = Partial<Record<(typeof NETWORK_NAMES)[number], string>>;

/** The route to an address, as a PAC script writes it: `PROXY host:port; DIRECT`. */
export type FindProxy = (url: URL) => Promise<string>;

/** All that an entry point learns from its process. Nothing else reads `process.env` or the working folder. */
export type Environment = {
  home: string;
  cwd: string;
  settings: SettingValues;
  network: NetworkSettings;
  /** Electron's, in the app. Without it, we read the system's settings ourselves. */
  findProxy?: FindProxy;
};

/** Install forms pass a blank, or their own `${...}` placeholder, for a field that was left empty. */
export function settingValue(raw: string | undefined): string | undefined {
  const value = raw?.trim();
  return !value || /^\$\{.*\}$/.test(value) ? undefined : value;
}

function pick<Name extends string>(
  names: readonly Name[],
  read: (name: Name) => string | undefined,
): Partial<Record<Name, string>> {
  const values: Partial<Record<Name, string>> = {};
  for (const name of names) {
    const value = read(name);
    if (value) values[name] = value;
  }
  return values;
}

export function readSettings(variables: Record<string, string | undefined>, cwd: string): SettingValues {
  const settings = pick(SETTING_NAMES, (name) => settingValue(variables[name]));
  const modelIsFolder = /^[.~]/.test(settings.FRAME_EMBEDDINGS ?? '');
  for (const name of [...PATH_SETTINGS, ...(modelIsFolder ? (['FRAME_EMBEDDINGS'] as const) : [])]) {
    const path = settings[name];
    if (path) settings[name] = resolveUserPath(path, cwd);
  }
  return settings;
}

export function readEnvironment(variables: Record<string, string | undefined>, cwd: string): Environment {
  return {
    home: resolveUserPath(settingValue(variables.FRAME_HOME) ?? '~/.frame-mcp', cwd),
    cwd,
    settings: readSettings(variables, cwd),
    network: pick(
      NETWORK_NAMES,
      (name) => settingValue(variables[name.toLowerCase()]) ?? settingValue(variables[name]),
    ),
  };
}
