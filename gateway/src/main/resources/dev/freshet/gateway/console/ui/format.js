// Freshet's own figures, rounded for the eye. The values of rows never come through here.

const WHOLE = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });
const SHORT = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
const BYTE_UNITS = ['B', 'kB', 'MB', 'GB', 'TB', 'PB'];

/** @param {number} amount */
export function count(amount) {
  return amount < 100_000 ? WHOLE.format(amount) : SHORT.format(amount);
}

/**
 * @param {number} amount
 * @param {string} noun
 */
export function counted(amount, noun) {
  return `${count(amount)} ${noun}${amount === 1 ? '' : 's'}`;
}

/** @param {number} perSecond */
export function rate(perSecond) {
  return `${perSecond > 0 && perSecond < 9.95 ? perSecond.toFixed(1) : SHORT.format(Math.round(perSecond))}/s`;
}

/** @param {number} amount */
export function bytes(amount) {
  const unit = Math.min(BYTE_UNITS.length - 1, Math.floor(Math.log10(Math.max(1, amount)) / 3));
  return `${(amount / 1000 ** unit).toFixed(unit === 0 ? 0 : 1)} ${BYTE_UNITS[unit]}`;
}

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds < 1) {
    return `${Math.round(seconds * 1000)} ms`;
  }
  if (seconds < 120) {
    return `${seconds.toFixed(1)} s`;
  }
  if (seconds < 7200) {
    return `${Math.round(seconds / 60)} min`;
  }
  return seconds < 172_800 ? `${Math.round(seconds / 3600)} h` : `${Math.round(seconds / 86_400)} days`;
}

/** @param {number} time in microseconds */
export function moment(time) {
  return `${iso(time).slice(0, 19).replace('T', ' ')} UTC`;
}

/** @param {number} time in microseconds */
export function timeOfDay(time) {
  return iso(time).slice(11, 23);
}

/** @param {import('../api/relations.js').Name} name */
export function label({ schema, name }) {
  return schema === 'public' ? name : `${schema}.${name}`;
}

/** @param {number} time */
function iso(time) {
  return new Date(time / 1000).toISOString();
}
