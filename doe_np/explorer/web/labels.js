// Labels that never overlap. They are placed in turn, and one with no free place is left out.

import { INK } from "./colours.js";
import { inFrame, pointOf } from "./ellipses.js";

/** @import { Ellipse } from "./ellipses.js" */
/** @typedef {{ x: number, y: number, width: number, height: number, concept?: number }} Box Around its middle. */

const MOST_CROWD = 3; // outlines near a label, its own among them
const LONGEST = 40; // characters
// Where on its outline a label may sit, in radians from the top.
const TURNS = [0, 0.4, -0.4, 0.8, -0.8, Math.PI, 2.7, -2.7, 1.2, -1.2, 2.2, -2.2, 1.6, -1.6];

/** @type {(text: string) => string[]} */
function inTwoLines(text) {
  const spaces = [...text.matchAll(/ /g)].map((space) => space.index);
  spaces.sort((one, other) => Math.abs(one - text.length / 2) - Math.abs(other - text.length / 2));
  return spaces.length ? [text.slice(0, spaces[0]), text.slice(spaces[0] + 1)] : [text];
}

export class Labels {
  /** @param {CanvasRenderingContext2D} pen @param {(concept: number) => string} nameOf
   * @param {Box[]} taken */
  constructor(pen, nameOf, taken = []) {
    this.nameOf = nameOf;
    this.font = "";
    this.size = 0;
    this.pen = pen;
    this.boxes = taken;
    this.width = pen.canvas.clientWidth;
    this.height = pen.canvas.clientHeight;
    pen.textAlign = "center";
    pen.textBaseline = "middle";
    pen.lineJoin = "round";
  }

  /** Where the fewest other outlines pass, so that it is clear whose it is.
   * @param {number} concept @param {Ellipse} ellipse In pixels. @param {Ellipse[]} outlines */
  onOutline(concept, ellipse, outlines) {
    const text = this.textFor(concept, ellipse, 600);
    const top = Math.atan2(-ellipse.short * ellipse.cos, -ellipse.long * ellipse.sin);
    const spots = TURNS.map((turn) => {
      const [x, y] = pointOf(ellipse, top + turn);
      const near = outlines.filter(
        (each) => Math.abs(Math.hypot(...inFrame(each, x, y)) - 1) * each.short < 7,
      );
      return { x, y, crowd: near.length };
    });
    return this.write(
      concept,
      [text],
      spots
        .filter(({ crowd }) => crowd <= MOST_CROWD)
        .sort((one, other) => one.crowd - other.crowd),
    );
  }

  /** Returns whether it had room. @param {number} concept @param {Ellipse} ellipse In pixels. */
  inMiddle(concept, ellipse, mayOverflow = false) {
    const text = this.textFor(concept, ellipse, 400);
    const chord = 2 / Math.hypot(ellipse.cos / ellipse.long, ellipse.sin / ellipse.short);
    const lines = this.widthOf([text]) > chord ? inTwoLines(text) : [text];
    const fits = mayOverflow || this.widthOf(lines) < 1.25 * chord + 12;
    return fits && this.write(concept, lines, [ellipse]);
  }

  /** Its name, cut short if need be. This also sets the pen's type.
   * @param {number} concept @param {Ellipse} ellipse @param {number} weight */
  textFor(concept, { short }, weight) {
    this.size = short > 140 ? 16 : short > 50 ? 14 : short > 24 ? 12 : 11;
    const font = `${weight} ${this.size}px system-ui, sans-serif`;
    if (this.font !== font) this.pen.font = this.font = font;
    const letters = [
      ...this.nameOf(concept)
        .slice(0, 2 * LONGEST)
        .replace(/\s+/g, " "),
    ];
    return letters.length > LONGEST
      ? `${letters.slice(0, LONGEST - 1).join("")}…`
      : letters.join("");
  }

  /** @param {string[]} lines */
  widthOf(lines) {
    return Math.max(...lines.map((line) => this.pen.measureText(line).width));
  }

  /** At the first spot that is free.
   * @param {number} concept @param {string[]} lines @param {{ x: number, y: number }[]} spots */
  write(concept, lines, spots) {
    const { pen } = this;
    const [width, leading] = [this.widthOf(lines) + 6, 1.15 * this.size];
    const box = spots
      .map(({ x, y }) => ({ concept, x, y, width, height: leading * lines.length + 3 }))
      .find((each) => this.isFree(each));
    if (!box) return false;
    this.boxes.push(box);
    pen.strokeStyle = "rgb(255 255 255 / 0.85)";
    pen.fillStyle = INK;
    pen.lineWidth = 3;
    lines.forEach((line, i) => {
      const y = box.y + leading * (i - (lines.length - 1) / 2);
      pen.strokeText(line, box.x, y);
      pen.fillText(line, box.x, y);
    });
    return true;
  }

  /** @param {Box} box */
  isFree({ x, y, width, height }) {
    const isInView =
      2 * Math.min(x, this.width - x) >= width && 2 * Math.min(y, this.height - y) >= height;
    /** @param {Box} other */
    const meets = (other) =>
      2 * Math.abs(x - other.x) < width + other.width &&
      2 * Math.abs(y - other.y) < height + other.height;
    return isInView && !this.boxes.some(meets);
  }
}
