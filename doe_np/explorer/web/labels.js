// Labels that never overlap. They are placed in turn, and one with no free place is left out.

import { INK } from "./colours.js";
import { pointOf } from "./ellipses.js";

/** @import { Ellipse } from "./ellipses.js" */
/** @typedef {{ x: number, y: number, width: number, height: number, concept?: number }} Box Around its middle. */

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
    this.pen = pen;
    this.boxes = taken;
    this.width = pen.canvas.clientWidth;
    this.height = pen.canvas.clientHeight;
    pen.textAlign = "center";
    pen.textBaseline = "middle";
    pen.lineJoin = "round";
  }

  /** On its outline if the middle belongs to others, and else in the middle, if it fits there.
   * @param {number} concept @param {Ellipse} ellipse In pixels. @param {boolean} isOnOutline */
  add(concept, ellipse, isOnOutline, isBold = false) {
    const { pen } = this;
    const letters = [
      ...this.nameOf(concept)
        .slice(0, 2 * LONGEST)
        .replace(/\s+/g, " "),
    ];
    const text =
      letters.length > LONGEST ? `${letters.slice(0, LONGEST - 1).join("")}…` : letters.join("");
    const size = ellipse.short > 140 ? 16 : ellipse.short > 50 ? 14 : ellipse.short > 24 ? 12 : 11;
    const font = `${isBold || isOnOutline ? 600 : 400} ${size}px system-ui, sans-serif`;
    if (this.font !== font) pen.font = this.font = font;
    const room = isBold ? Infinity : 2.3 * ellipse.long + 12;
    let lines = [text];
    let width = pen.measureText(text).width;
    if (!isOnOutline && width > 1.5 * ellipse.long) {
      lines = inTwoLines(text);
      width = Math.max(...lines.map((each) => pen.measureText(each).width));
    }
    if (width > room) return;
    const top = Math.atan2(-ellipse.short * ellipse.cos, -ellipse.long * ellipse.sin);
    const spots = isOnOutline
      ? TURNS.map((turn) => pointOf(ellipse, top + turn))
      : [[ellipse.x, ellipse.y]];
    const box = spots
      .map(([x, y]) => ({
        concept,
        x,
        y,
        width: width + 6,
        height: 1.15 * size * lines.length + 3,
      }))
      .find((each) => this.isFree(each));
    if (!box) return;
    this.boxes.push(box);
    pen.strokeStyle = "rgb(255 255 255 / 0.85)";
    pen.fillStyle = INK;
    pen.lineWidth = 3;
    lines.forEach((line, i) => {
      const y = box.y + 1.15 * size * (i - (lines.length - 1) / 2);
      pen.strokeText(line, box.x, y);
      pen.fillText(line, box.x, y);
    });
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
