#!/usr/bin/env node
import { readEnvironment } from '../../base/environment.ts';
import { clientFolder } from '../../base/paths.ts';
import { runLauncher } from '../../launcher/launcher.ts';

const environment = readEnvironment(process.env, process.cwd());
const args = process.argv.slice(2);

if (args.length === 0) runLauncher({ ...environment, cwd: clientFolder(environment.cwd) });
else import('../program.ts').then(({ runProgram }) => runProgram(args, { environment, variables: process.env }));
