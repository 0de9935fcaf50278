import DataLoader from 'dataloader';

/** Serves the calls made in one turn of the event loop with one `serve`, which answers each in order. */
export function batched<In, Out>(
  serve: (inputs: readonly In[]) => Promise<(Out | Error)[]>,
  options?: DataLoader.Options<In, Out>,
): (input: In) => Promise<Out> {
  const loader = new DataLoader(serve, { ...options, cache: false });
  return (input) => loader.load(input);
}

/** The same, but the calls made while a `serve` is under way wait for it, and share the next. */
export function batchedInTurn<In, Out>(
  serve: (inputs: readonly In[]) => Promise<(Out | Error)[]>,
): (input: In) => Promise<Out> {
  let last: Promise<unknown> = Promise.resolve();
  return batched(
    (inputs) => {
      const serving = serve(inputs);
      last = serving.catch(() => {});
      return serving;
    },
    { batchScheduleFn: (dispatch) => void last.then(() => setImmediate(dispatch)) },
  );
}
