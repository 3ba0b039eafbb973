// The bearer token, which lasts as long as the browser's tab.

import { signIn } from '../ui/sign-in.js';

const KEY = 'freshet.token';

/** @type {Promise<void> | undefined} */
let asking;

export function currentToken() {
  return sessionStorage.getItem(KEY);
}

/**
 * Settles once there is another token to try. All the requests that fail together share one question.
 *
 * @param {string | null} refused
 * @param {string} reason
 */
export async function replaceToken(refused, reason) {
  if (currentToken() !== refused) {
    return;
  }
  asking ??= signIn(refused === null ? null : reason).then(token => {
    sessionStorage.setItem(KEY, token);
    asking = undefined;
  });
  await asking;
}

/** Forgets the token, the editor's text and all that is on the screen. */
export function signOut() {
  sessionStorage.clear();
  location.reload();
}
