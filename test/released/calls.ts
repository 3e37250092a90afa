/** Every place in a value with the type that it has there, such as `results[].why.terms[] string`. */
export function fieldsOf(value: unknown, place = ''): string[] {
  if (Array.isArray(value)) return [...new Set(value.flatMap((item) => fieldsOf(item, `${place}[]`)))];
  if (value === null || typeof value !== 'object') return [`${place} ${typeof value}`];
  return Object.entries(value).flatMap(([name, inner]) => fieldsOf(inner, place ? `${place}.${name}` : name));
}
