/** Fits names into the room that a chart has for them. Lines break between words, and no two names become alike. */

export const LABEL_FONT = "11px Inter, system-ui, sans-serif";
export const LINE_HEIGHT = 11;

const ruler = document.createElement("canvas").getContext("2d");

/** @param {string} text */
export function widthOf(text) {
  ruler.font = LABEL_FONT;
  return ruler.measureText(text).width;
}

/**
 * @param {string[]} names
 * @param {number} width In pixels.
 * @param {number} [lines] How many a name may take.
 * @returns {Map<string, string>} Each name's label.
 */
export function fitted(names, width, lines = 1) {
  const fits = (text) => {
    const rows = wrapped(text, width);
    return rows.length <= lines && rows.every((row) => widthOf(row) <= width);
  };
  const unique = [...new Set(names)];
  const labels = apart(
    unique.map((name) => name.trim().replace(/\s+/g, " ")),
    fits,
  );
  return new Map(unique.map((name, place) => [name, wrapped(labels[place], width).join("\n")]));
}

/**
 * Cuts names short at the end. Where two would then be the same, their shared start is shortened instead.
 * @param {string[]} names
 * @param {(text: string) => boolean} fits
 * @returns {string[]}
 */
function apart(names, fits) {
  const labels = names.map((name) => cut(name, fits));
  for (const places of Map.groupBy(names.keys(), (place) => labels[place]).values()) {
    const alike = places.map((place) => names[place]);
    if (new Set(alike).size < 2) continue;
    const shared = sharedStart(alike);
    if (!shared) continue;
    const rests = alike.map((name) => name.slice(shared.length));
    // The start gets the room that the rests leave, but at least a third.
    const start = cut(`${shared}…`, (text) => fits(text.repeat(3)) || rests.every((rest) => fits(`${text} ${rest}`)));
    for (const [n, rest] of apart(rests, (text) => fits(`${start} ${text}`)).entries()) {
      labels[places[n]] = `${start} ${rest}`.trim();
    }
  }
  return labels;
}

/**
 * The start that all the names share, in whole words unless they differ within the first word.
 * @param {string[]} names
 */
function sharedStart([first, ...others]) {
  let shared = "";
  for (const letter of first) {
    if (!others.every((other) => other.startsWith(shared + letter))) break;
    shared += letter;
  }
  return shared.slice(0, shared.lastIndexOf(" ") + 1) || shared;
}

/**
 * @param {string} name
 * @param {(text: string) => boolean} fits
 */
function cut(name, fits) {
  if (fits(name)) return name;
  const letters = [...name];
  const first = (count) => `${letters.slice(0, count).join("").trimEnd()}…`;
  let [fitting, tooMany] = [0, letters.length];
  while (tooMany - fitting > 1) {
    const middle = (fitting + tooMany) >> 1;
    if (fits(first(middle))) fitting = middle;
    else tooMany = middle;
  }
  return first(fitting);
}

/**
 * @param {string} text
 * @param {number} width
 */
function wrapped(text, width) {
  const rows = [];
  for (const word of text.split(" ")) {
    if (rows.length && widthOf(`${rows.at(-1)} ${word}`) <= width) rows.push(`${rows.pop()} ${word}`);
    else rows.push(word);
  }
  return rows;
}

/**
 * For an axis whose names stand beside their bars.
 * @param {string[]} names
 * @param {{width: number, height: number}} size The plot's.
 */
export function besideBars(names, { width, height }) {
  const lines = Math.min(Math.max(Math.floor(height / names.length / LINE_HEIGHT), 1), 2);
  return fitted(names, width * 0.45, lines);
}
