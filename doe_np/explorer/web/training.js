// The whole method in two dimensions, on every pair at every step: full.py, full_kl.py, the
// two-sided loss and Adam. A test holds its steps equal to theirs.

import { kl, klGradients, total } from "./divergences.js";
import { times } from "./matrices.js";

/** @import { Tilted } from "./divergences.js" */
/** @import { Matrix, Vector } from "./matrices.js" */

const [RATE, GAMMA, MARGIN] = [0.06, 2, 12];
export const [STEPS, THRESHOLD] = [900, GAMMA + MARGIN / 2];
const [LEAN_RATE, BETA1, BETA2, EPSILON] = [0.125, 0.9, 0.999, 1e-8];
const TRUE_WEIGHT = 3; // a true pair counts for more, since there are far fewer of them

/** The weights are a mean, two log variances and a lean. @type {(weights: Vector) => Tilted} */
export function gaussianOf([x, y, logVarX, logVarY, lean]) {
  const [first, second] = [Math.exp(logVarX / 2), Math.exp(logVarY / 2)];
  return {
    mu: [x, y],
    factor: [
      [first, 0],
      [LEAN_RATE * lean * first, second],
    ],
  };
}

/** @type {(one: Tilted, by: Tilted) => Vector} */
function byWeights({ factor: [[a], [b, c]] }, { mu, factor: [[byA], [byB, byC]] }) {
  return [...mu, (a * byA + b * byB) / 2, (c * byC) / 2, LEAN_RATE * a * byB];
}

export class Training {
  /** @param {boolean[][]} isA For each f and g. @param {Matrix} weights @param {boolean} mayTilt */
  constructor(isA, weights, mayTilt) {
    this.isA = isA;
    this.weights = weights;
    this.moving = mayTilt ? 5 : 4; // how many of a concept's weights
    this.m = weights.map((own) => own.map(() => 0));
    this.v = weights.map((own) => own.map(() => 0));
    this.t = 0;
  }

  /** The loss and its gradient, and the pairs that are answered wrongly. */
  judge() {
    const gaussians = this.weights.map(gaussianOf);
    const gradient = this.weights.map((own) => own.map(() => 0));
    const pairs = times(gaussians.length, (f) => times(gaussians.length, (g) => [f, g])).flat();
    const wrong = [];
    let loss = 0;
    for (const pair of pairs.filter(([f, g]) => f !== g)) {
      const [f, g] = pair.map((concept) => gaussians[concept]);
      const [isTrue, divergence] = [this.isA[pair[0]][pair[1]], total(kl(f, g))];
      if (divergence <= THRESHOLD !== isTrue) wrong.push(pair);
      const upstream = isTrue ? TRUE_WEIGHT : -1;
      const excess = upstream * (divergence - (isTrue ? GAMMA : GAMMA + MARGIN));
      if (excess <= 0) continue;
      loss += excess;
      klGradients(f, g).forEach((by, side) => {
        byWeights(gaussians[pair[side]], by).forEach((each, i) => {
          gradient[pair[side]][i] += upstream * each;
        });
      });
    }
    return { loss, gradient, wrong };
  }

  step() {
    const { gradient } = this.judge();
    const rate = RATE * (1 - this.t / STEPS);
    this.t++;
    const stepSize = (rate * Math.sqrt(1 - BETA2 ** this.t)) / (1 - BETA1 ** this.t);
    this.weights.forEach((weights, concept) => {
      const [m, v] = [this.m[concept], this.v[concept]];
      for (let i = 0; i < this.moving; i++) {
        m[i] = BETA1 * m[i] + (1 - BETA1) * gradient[concept][i];
        v[i] = BETA2 * v[i] + (1 - BETA2) * gradient[concept][i] ** 2;
        weights[i] -= (stepSize * m[i]) / (Math.sqrt(v[i]) + EPSILON);
      }
    });
  }
}
