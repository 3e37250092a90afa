import { batch } from './tools/batch.ts';
import { compose } from './tools/compose.ts';
import { documentTools } from './tools/documents.ts';
import { nodeTools } from './tools/nodes.ts';
import { picture } from './tools/picture.ts';
import { render } from './tools/render.ts';

export const designTools = [...documentTools, compose, batch, ...nodeTools, render, picture];
