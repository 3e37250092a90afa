// The one thing that the window cannot ask for over its API: where on the disk a dropped file is.
import { contextBridge, webUtils } from 'electron';

contextBridge.exposeInMainWorld('pathOfDropped', (file: File) => webUtils.getPathForFile(file));
