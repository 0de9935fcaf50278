/** Works a value out when it is first wanted. */
export function once<T>(work: () => T): () => T {
  let get = (): T => {
    const value = work();
    get = () => value;
    return value;
  };
  return () => get();
}
