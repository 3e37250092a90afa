// Builds dist/. `npm run build -- main workers` builds only those parts.
import { chmodSync, copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import react from '@vitejs/plugin-react';
import { build, type InlineConfig } from 'vite';
import { optionalDependencies } from '../package.json';
import { readEnvironment } from '../src-main/base/environment.ts';
import { packagePath, vendorPath } from '../src-main/base/paths.ts';
import { GROUP_NAMES } from '../src-main/base/settings.ts';
import { Host } from '../src-main/host/host.ts';
import { catalogPath } from '../src-main/mcp/catalog.ts';
import { describeGroup } from '../src-main/mcp/listing.ts';
import { viewPath } from '../src-main/mcp/views.ts';

const sources = readdirSync(packagePath('src-main'), { recursive: true, encoding: 'utf8' }).map((path) =>
  path.replaceAll('\\', '/'),
);

/** Sources whose path matches, by the name that the pattern captures. */
function entries(pattern: RegExp): Record<string, string> {
  return Object.fromEntries(
    sources.flatMap((path) => {
      const name = pattern.exec(path)?.[1];
      return name ? [[name, packagePath('src-main', path)]] : [];
    }),
  );
}

/** The notices of the libraries in a bundle, which NOTICE.md points to. */
const license = { fileName: 'LICENSES.md' };

/** Satteri's many scripts load far sooner as one. They find its binary, which is a package of its own, at run time. */
const addons = Object.keys(optionalDependencies).filter((name) => name !== 'satteri');

/** Libraries are bundled, so that users install only the optional addons. */
function forNode(folder: string, input: Record<string, string>, format: 'cjs' | 'es'): InlineConfig {
  const extension = format === 'cjs' ? 'cjs' : 'mjs';
  return {
    configFile: false,
    logLevel: 'warn',
    publicDir: false,
    ssr: { noExternal: true },
    build: {
      ssr: true,
      target: 'node20',
      outDir: packagePath('dist', folder),
      emptyOutDir: true,
      license,
      rolldownOptions: {
        input,
        external: ['electron', 'pg-native', 'onnxruntime-node', ...addons],
        // Koa's dependencies hold an old `depd`, which wraps deprecated functions with `eval`.
        onLog: (level, log, print) =>
          log.code === 'EVAL' && log.id?.includes('/depd/') ? undefined : print(level, log),
        output: {
          format,
          comments: false,
          entryFileNames: `[name].${extension}`,
          chunkFileNames: `[name]-[hash].${extension}`,
        },
      },
    },
  };
}

async function writeCatalog(): Promise<void> {
  const host = new Host(readEnvironment({}, packagePath()));
  const listings = GROUP_NAMES.map(async (name) => [name, describeGroup(await host.group(name))]);
  writeFileSync(catalogPath(), JSON.stringify(Object.fromEntries(await Promise.all(listings))));
}

/** A domain's `vendor.json` lists files under node_modules, such as wasm, that its libraries load at run time. */
function copyVendorFiles(): void {
  mkdirSync(vendorPath(''), { recursive: true });
  for (const list of Object.values(entries(/^(.*)\/vendor\.json$/))) {
    for (const file of JSON.parse(readFileSync(list, 'utf8')) as string[]) {
      copyFileSync(packagePath('node_modules', file), vendorPath(basename(file)));
    }
  }
}

/** One script and one stylesheet, which mcp/views.ts puts into each view's page. A view may fetch nothing. */
async function buildViews(): Promise<void> {
  await build({
    configFile: false,
    logLevel: 'warn',
    publicDir: false,
    plugins: [react()],
    build: {
      outDir: viewPath(''),
      emptyOutDir: true,
      cssCodeSplit: false,
      assetsInlineLimit: () => true,
      // Older targets have `light-dark()` rewritten, and a host's own colours would not follow that.
      cssTarget: 'esnext',
      chunkSizeWarningLimit: 700,
      license,
      rolldownOptions: {
        input: packagePath('src-renderer', 'views', 'main.tsx'),
        output: { format: 'iife', entryFileNames: 'views.js', assetFileNames: 'views[extname]' },
      },
    },
  });
}

const parts: Record<string, () => Promise<unknown>> = {
  // CommonJS, because Node starts it sooner than a module.
  async main() {
    const commands = entries(/^cli\/bin\/(.*)\.ts$/);
    await build(
      forNode(
        'main',
        { ...commands, ...entries(/^(desktop)\/main\.ts$/), ...entries(/^desktop\/(preload)\.ts$/) },
        'cjs',
      ),
    );
    for (const name of Object.keys(commands)) chmodSync(packagePath('dist', 'main', `${name}.cjs`), 0o755);
    await writeCatalog();
  },
  async workers() {
    const workers = entries(/([^/]*)\.worker\.ts$/);
    if (Object.keys(workers).length > 0) await build(forNode('workers', workers, 'es'));
    copyVendorFiles();
  },
  async renderer() {
    const root = packagePath('src-renderer');
    if (!existsSync(join(root, 'index.html'))) return;
    await build({
      configFile: false,
      logLevel: 'warn',
      root,
      base: './',
      plugins: [react()],
      build: { outDir: packagePath('dist', 'renderer'), emptyOutDir: true, assetsInlineLimit: 0, license },
    });
  },
  views: buildViews,
};

const wanted = process.argv.slice(2);
for (const [name, buildPart] of Object.entries(parts)) {
  if (wanted.length === 0 || wanted.includes(name)) await buildPart();
}
