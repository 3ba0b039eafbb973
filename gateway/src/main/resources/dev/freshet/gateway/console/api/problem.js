/** A failed request: the server's RFC 9457 problem, or one made up for a server that gave none. */
export class Problem extends Error {
  /** @param {{status?: number, code: string, detail: string, hint?: string, position?: number}} fields */
  constructor({ status = 0, code, detail, hint, position }) {
    super(detail);
    this.status = status;
    this.code = code;
    this.hint = hint;
    /** Counts the code points of the SQL from 1. */
    this.position = position;
  }

  /** @param {Response} response */
  static async read(response) {
    const { status } = response;
    const body = await response.json().catch(() => null);
    return typeof body?.detail === 'string'
      ? new Problem({ ...body, status })
      : new Problem({ status, code: 'unexpected_answer', detail: `the server answered with status ${status}` });
  }

  /** @param {unknown} failure */
  static of(failure) {
    return failure instanceof Problem
      ? failure
      : new Problem({ code: 'no_answer', detail: 'Freshet does not answer', hint: String(failure) });
  }
}
