/** The values of an NDJSON body, read only as they are asked for. A last line without its end is not one. */
export async function* lines<T>(response: Response): AsyncGenerator<T> {
  const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
  try {
    let unfinished = "";
    for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
      const parts = piece.value.split("\n");
      parts[0] = unfinished + parts[0];
      unfinished = parts.pop()!;
      for (const line of parts) {
        yield JSON.parse(line);
      }
    }
  } finally {
    // A stream that has failed fails its cancellation in the same way.
    await reader.cancel().catch(() => {});
  }
}
