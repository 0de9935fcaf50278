import DataLoader from 'dataloader';

/** Serves the calls made in one turn of the event loop with one `serve`, which answers each in order. */
export function batched<In, Out>(
  serve: (inputs: readonly In[]) => Promise<(Out | Error)[]>,
  options?: DataLoader.Options<In, Out>,
): (input: In) => Promise<Out> {
  const loader = new DataLoader(serve, { ...options, cache: false });
  return (input) => loader.load(input);
}
