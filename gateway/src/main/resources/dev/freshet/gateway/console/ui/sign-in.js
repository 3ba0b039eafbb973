import { h } from './dom.js';

/**
 * Asks for a token, and waits until one is given.
 *
 * @param {string | null} refusal why the last one did not do, if there was one
 * @returns {Promise<string>}
 */
export function signIn(refusal) {
  const field = h('input', {
    type: 'password',
    name: 'token',
    required: true,
    autofocus: true,
    autocomplete: 'off',
    // A header can carry nothing else.
    pattern: '\\s*(Bearer +)?[!-~]+\\s*',
    title: 'A token has no spaces, and only ASCII characters.',
  });
  const form = h('form', {},
    h('img', { src: 'console/icon.svg', alt: '' }),
    h('h1', { id: 'sign-in-title' }, 'Sign in to Freshet'),
    h('p', {}, 'This server needs a bearer token or a JWT. It is kept in this tab only.'),
    refusal !== null && h('div', { class: 'message bad', role: 'alert' }, `The token was refused: ${refusal}`),
    h('label', {}, 'Token', field),
    h('button', { class: 'primary' }, 'Sign in'));
  const dialog = h('dialog', { class: 'sign-in', 'aria-labelledby': 'sign-in-title' }, form);
  // Nothing works without a token, so Escape does not get rid of the question.
  dialog.addEventListener('close', () => dialog.isConnected && dialog.showModal());
  document.body.append(dialog);
  dialog.showModal();
  return new Promise(resolve =>
    form.addEventListener('submit', event => {
      event.preventDefault();
      dialog.remove();
      resolve(field.value.trim().replace(/^Bearer +/, ''));
    }));
}
