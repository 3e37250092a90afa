// The tray app as a process of its own, on the double of Electron, whose system names the route given.

import { startDesktop } from '../../src-main/desktop/start.ts';
import { electronDouble } from '../desktop/double.ts';

const { electron } = electronDouble(process.env.HOME!);
electron.session.defaultSession.resolveProxy = async () => process.argv[2]!;
await startDesktop(electron, { platform: 'linux', execPath: process.execPath, args: [], variables: process.env });
console.log('started');
