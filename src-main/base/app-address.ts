import { join } from 'node:path';
import type { NetworkSettings, SettingValues } from './environment.ts';

/**
 * Where the running app listens, kept in the private data folder. Any Windows user can open a named pipe, or create
 * one under a dead app's name, so each side first shows a secret from this file: the launcher `knock`, the app `answer`.
 */
export type AppAddress = { path: string; knock: string; answer: string };

export const runFolder = (home: string): string => join(home, 'run');
export const appAddressFile = (home: string): string => join(runFolder(home), 'app.json');

/** What a launcher says once it trusts the app. */
export type Hello = { version: string; cwd: string; settings: SettingValues; network: NetworkSettings };

/** The app's answer. No banner means that it declines, and the launcher then runs the tools in its own process. */
export type Welcome = { banner?: string };
