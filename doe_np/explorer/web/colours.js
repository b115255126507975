// Okabe and Ito's colours, which people with the common kinds of colour blindness can tell apart.

export const [BLUE, RED, GREEN, PINK, ORANGE, SKY] = [
  "#0072b2",
  "#d55e00",
  "#009e73",
  "#cc79a7",
  "#e69f00",
  "#56b4e9",
];
export const PALETTE = [BLUE, ORANGE, GREEN, PINK, SKY, RED];
export const [INK, GREY] = ["#22272e", "#6b7785"];

/** @type {Map<string, string>} */
const known = new Map();

/** From white at 0 to the colour at 1. @type {(colour: string, strength: number) => string} */
export function tint(colour, strength) {
  const percent = Math.round(100 * strength);
  let mixed = known.get(colour + percent);
  if (!mixed) {
    const channels = [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));
    mixed = `rgb(${channels.map((each) => Math.round(255 - ((255 - each) * percent) / 100))})`;
    known.set(colour + percent, mixed);
  }
  return mixed;
}
