type Cache<Key, Value> = Pick<Map<Key, Value>, "get" | "has"> & { set(key: Key, value: Value): unknown };

/** What a map holds under a key, which is made if it holds nothing. `undefined` is kept like any other value. */
export function cached<Key, Value>(cache: Cache<Key, Value>, key: Key, make: () => NoInfer<Value>): Value {
  const known = cache.get(key);
  if (known !== undefined || cache.has(key)) return known as Value;
  const made = make();
  cache.set(key, made);
  return made;
}

/**
 * A function that runs once for each object, and whose result lasts as long as that object.
 * @__NO_SIDE_EFFECTS__
 */
export function memoized<Key extends object, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const cache = new WeakMap<Key, Value>();
  return (key) => cached(cache, key, () => make(key));
}
