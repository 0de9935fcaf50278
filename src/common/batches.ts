/** In order, `size` at a time. */
export function* batches<T>(items: readonly T[], size: number): Generator<T[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}

/** In order. A batch ends with the file that takes it to either limit. */
export function* batchesOfFiles<File extends { size: number }>(
  files: Iterable<File>,
  limits: { files: number; bytes: number },
): Generator<File[]> {
  let [batch, bytes]: [File[], number] = [[], 0];
  for (const file of files) {
    batch.push(file);
    bytes += file.size;
    if (batch.length < limits.files && bytes < limits.bytes) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}
