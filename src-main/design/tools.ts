import { documentTools } from './tools/documents.ts';
import { nodeTools } from './tools/nodes.ts';
import { render } from './tools/render.ts';

export const designTools = [...documentTools, ...nodeTools, render];
