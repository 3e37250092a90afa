/** `started` is undefined until the first use. Close through it, so that an unused value is not made just to be closed. */
export type Lazy<Value> = (() => Promise<Value>) & { started?: Promise<Value> };

/** Makes the value on first use. A failure is not kept, so the next use tries again. */
export function lazy<Value>(make: () => Promise<Value>): Lazy<Value> {
  const get: Lazy<Value> = () => {
    get.started ??= make().catch((error: unknown) => {
      get.started = undefined;
      throw error;
    });
    return get.started;
  };
  return get;
}
