import type { MiddlewareHandler } from 'hono';
import * as z from 'zod';
import { AppError } from '../base/errors.ts';
import { resolveUserPath } from '../base/paths.ts';

type Json<Schema extends z.ZodType> = { in: { json: z.input<Schema> }; out: { json: z.output<Schema> } };

/** Parses a route's JSON body, and gives its type to the window's client. */
export function json<Schema extends z.ZodType>(schema: Schema): MiddlewareHandler<object, string, Json<Schema>> {
  return async (c, next) => {
    const { data, error } = schema.safeParse(await c.req.json().catch(() => undefined));
    if (error) {
      // Our own rules are worded for the user. Zod's need the name of the field.
      const message = error.issues.find(({ code }) => code === 'custom')?.message ?? z.prettifyError(error);
      throw new AppError('arguments.invalid', message, 'Correct it and try again.');
    }
    c.req.addValidatedData('json', data as object);
    await next();
  };
}

/** A path as people paste it, made absolute, or empty. Windows and macOS copy a path with quotes around it. */
export const optionalPath = (cwd: string): z.ZodType<string, string> =>
  z.string().transform((typed) => {
    const path = typed.trim().replace(/^(["'])(.*)\1$/, '$2');
    return path && resolveUserPath(path, cwd);
  });

export const requiredPath = (cwd: string): z.ZodType<string, string> =>
  optionalPath(cwd).refine(Boolean, 'The path is empty.');

/** A line of text from a form, which `name` begins a sentence about. */
export const typed = (name: string, max: number): z.ZodString =>
  z
    .string()
    .trim()
    .refine((text) => text.length <= max, `${name} can be ${max.toLocaleString('en')} characters long at most.`);

/** Empty for the default one. */
export const domainName = typed('A domain’s name', 100).refine(
  (domain) => domain !== '*',
  'Name one domain: * stands for all of them.',
);
