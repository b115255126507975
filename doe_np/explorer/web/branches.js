// Colours that tell apart the branches that are in view. They say nothing about the model.
//
// Whatever fills much of the view is trunk, and grey. Each branch off the trunk has a hue, which
// its descendants share. So as we zoom in, a branch turns grey and its own branches get hues.

import { GREY, PALETTE, tint } from "./colours.js";

/** @typedef {{ hue: string, level: number, fill: string }} Look */

export class Branches {
  /** @param {number[][]} parents @param {Float64Array} areas @param {Int32Array} order */
  constructor(parents, areas, order) {
    this.areas = areas;
    /** The smallest parent that is larger than itself, or -1. */
    this.homes = Int32Array.from(parents, (some, concept) =>
      some
        .filter((each) => areas[each] > areas[concept])
        .reduce((least, each) => (least < 0 || areas[each] < areas[least] ? each : least), -1),
    );
    this.hues = new Uint8Array(areas.length);
    const taken = new Uint32Array(areas.length + 1); // how many hues each home has given out
    for (const concept of order) {
      const home = this.homes[concept];
      this.hues[concept] = ((this.hues[home] ?? 0) + taken[home + 1]++) % PALETTE.length;
    }
    this.trunk = Infinity;
    /** @type {Map<number, Look>} */
    this.looks = new Map();
  }

  /** @param {number} area Any that is larger than this is trunk. */
  setTrunk(area) {
    if (area !== this.trunk) this.looks.clear();
    this.trunk = area;
  }

  /** @param {number} concept @returns {Look} */
  look(concept) {
    let look = this.looks.get(concept);
    if (look) return look;
    const home = this.homes[concept];
    const above = home < 0 ? { hue: GREY, level: -1 } : this.look(home);
    const isTrunk = this.areas[concept] > this.trunk;
    const isBranch = !isTrunk && above.hue === GREY;
    const hue = isBranch ? PALETTE[this.hues[concept]] : above.hue;
    const level = isBranch ? 0 : above.level + 1;
    // The shades go round, or the deepest would all be alike.
    const strength = isTrunk
      ? 0.04 + 0.04 * (level % 3)
      : 0.18 + 0.15 * (level && 1 + ((level - 1) % 3));
    look = { hue, level, fill: tint(hue, strength) };
    this.looks.set(concept, look);
    return look;
  }
}
