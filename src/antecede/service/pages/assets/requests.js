// Talks to the server. Every failure becomes an Error with a message for the reader.
export class Refusal extends Error {} // The server found fault with what was sent.

export async function request(path, body, signal) {
  const options = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await fetch(path, { ...options, signal }).catch(() => {
    throw new Error("The server cannot be reached. Check that it is still running, and try again.");
  });
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) return answer;
  const message = answer?.error ?? `The server failed (status ${response.status}). Try again.`;
  throw response.status === 422 ? new Refusal(message) : new Error(message);
}

// Runs one job at a time: starting another, or stopping, drops the last and its answer.
export class Latest {
  #controller = new AbortController();

  stop() {
    this.#controller.abort();
  }

  async run(ask, show, fail) {
    this.stop();
    const { signal } = (this.#controller = new AbortController());
    try {
      const answer = await ask(signal);
      if (!signal.aborted) show(answer);
    } catch (error) {
      if (!signal.aborted) fail(error.message);
    }
  }
}
