// Places a graph in columns from left to right, so that few links cross and none passes behind a card.

/**
 * @import {Link, PipelineNode} from './model.js'
 * @typedef {{x: number, y: number}} Point
 * @typedef {{height: number, y: number, before: Place[], after: Place[]}} Place
 *     A card, or the lane by which links pass through a column. `y` is its middle.
 */

export const CARD = { width: 216, height: 64 };
const COLUMN_STEP = CARD.width + 72;
const GAP = 16;
const MARGIN = 24;
const SWEEPS = 4;

/**
 * @param {PipelineNode[]} nodes each after its inputs. Links to any other node are left out
 * @returns {{width: number, height: number, corners: Map<string, Point>, paths: Map<string, string>}} each card's top left
 *     corner by id, and each link's SVG path by {@link linkKey}
 */
export function layOut(nodes) {
  /** @type {Place[][]} */
  const columns = [];
  /** @type {Map<PipelineNode, {column: number, places: Place[]}>} A node's card, and then the lanes that its links share. */
  const tracks = new Map();
  /** @type {Map<Link, {column: number, places: Place[]}>} */
  const routes = new Map();
  const addPlace = (/** @type {number} */ column, /** @type {number} */ height) => {
    /** @type {Place} */
    const place = { height, y: 0, before: [], after: [] };
    (columns[column] ??= []).push(place);
    return place;
  };

  for (const node of nodes) {
    const inputs = node.inputs.flatMap(link => {
      const track = tracks.get(link.from);
      return track ? [{ link, track }] : [];
    });
    const column = Math.max(0, ...inputs.map(({ track }) => track.column + 1));
    const card = addPlace(column, CARD.height);
    for (const { link, track } of inputs) {
      while (track.column + track.places.length < column) {
        const lane = addPlace(track.column + track.places.length, 0);
        join(track.places[track.places.length - 1], lane);
        track.places.push(lane);
      }
      const passed = track.places.slice(0, column - track.column);
      join(passed[passed.length - 1], card);
      routes.set(link, { column: track.column, places: [...passed, card] });
    }
    tracks.set(node, { column, places: [card] });
  }

  const height = settle(columns);
  return {
    width: left(columns.length - 1) + CARD.width + MARGIN,
    height,
    corners: new Map([...tracks].map(([node, { column, places }]) =>
      [node.id, { x: left(column), y: places[0].y - CARD.height / 2 }])),
    paths: new Map([...routes].map(([link, { column, places }]) => [linkKey(link), path(column, places)])),
  };
}

/** @param {Link} link */
export function linkKey({ from, to }) {
  return `${from.id} ${to.id}`;
}

/**
 * @param {Place} from
 * @param {Place} to
 */
function join(from, to) {
  from.after.push(to);
  to.before.push(from);
}

/**
 * Sweeps to and fro, drawing each place towards its neighbours, and gives the height of the whole.
 *
 * @param {Place[][]} columns
 */
function settle(columns) {
  columns.forEach(column => stack(column, () => []));
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    columns.forEach(column => stack(column, place => place.before));
    [...columns].reverse().forEach(column => stack(column, place => place.after));
  }
  columns.forEach(column => stack(column, place => place.before));
  const places = columns.flat();
  const top = Math.min(...places.map(place => place.y - place.height / 2));
  places.forEach(place => (place.y = Math.round(place.y - top + MARGIN)));
  return Math.max(...places.map(place => place.y + place.height / 2)) + MARGIN;
}

/**
 * Sorts a column by where its places would like to be. Those that would overlap move as one run, centred on their wishes.
 *
 * @param {Place[]} column
 * @param {(place: Place) => Place[]} neighbours
 */
function stack(column, neighbours) {
  for (const place of column) {
    const others = neighbours(place);
    place.y = others.length === 0 ? place.y : others.reduce((sum, other) => sum + other.y, 0) / others.length;
  }
  column.sort((a, b) => a.y - b.y);

  // With the room taken by those above it subtracted, no place may be higher than the one before.
  let taken = 0;
  const offsets = column.map(place => (taken += place.height + GAP) - place.height / 2);
  /** @type {{sum: number, size: number}[]} */
  const runs = [];
  column.forEach((place, index) => {
    const run = { sum: place.y - offsets[index], size: 1 };
    for (let last = runs.at(-1); last && last.sum / last.size > run.sum / run.size; last = runs.at(-1)) {
      run.sum += last.sum;
      run.size += last.size;
      runs.pop();
    }
    runs.push(run);
  });
  runs.flatMap(run => Array(run.size).fill(run.sum / run.size))
    .forEach((start, index) => (column[index].y = start + offsets[index]));
}

/**
 * @param {number} column of the first place
 * @param {Place[]} places
 */
function path(column, places) {
  const steps = places.slice(1).map((place, index) => {
    const [start, end] = [left(column + index) + CARD.width, left(column + index + 1)];
    const middle = (start + end) / 2;
    return `H${start}C${middle} ${places[index].y} ${middle} ${place.y} ${end} ${place.y}`;
  });
  return `M${left(column) + CARD.width} ${places[0].y}${steps.join('')}`;
}

/** @param {number} column */
function left(column) {
  return MARGIN + column * COLUMN_STEP;
}
