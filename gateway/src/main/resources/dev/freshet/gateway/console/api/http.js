import { Problem } from './problem.js';
import { currentToken, replaceToken } from './token.js';

/**
 * Gives a successful response or throws. On a 401 it asks for a token and tries again.
 *
 * @param {string} path relative to the page, so that a proxy may put Freshet under a prefix
 * @param {RequestInit & {headers?: Record<string, string>}} options
 */
export async function request(path, options) {
  for (;;) {
    const token = currentToken();
    const headers = token === null ? options.headers : { ...options.headers, Authorization: `Bearer ${token}` };
    const response = await fetch(path, { ...options, headers, cache: 'no-store' });
    if (response.ok) {
      return response;
    }
    const problem = await Problem.read(response);
    if (response.status !== 401) {
      throw problem;
    }
    await replaceToken(token, problem.message);
  }
}
