// Ellipses in the plane: from a Gaussian, and onto a canvas.

/** @import { Matrix, Vector } from "./matrices.js" */
/** @typedef {{ x: number, y: number, long: number, short: number, cos: number, sin: number }} Ellipse */

/** The outline that is sqrt(room) deviations out.
 * @type {(mu: Vector, factor: Matrix, room: number) => Ellipse} */
export function ellipseOf(mu, factor, room) {
  const a = factor[0][0];
  const b = factor[1][0];
  const c = factor[1][1];
  const spread = a * a - b * b - c * c;
  const angle = Math.atan2(2 * a * b, spread) / 2;
  const deviation = Math.sqrt((a * a + b * b + c * c + Math.hypot(spread, 2 * a * b)) / 2);
  const radius = Math.sqrt(Math.max(room, 0));
  const long = radius * deviation;
  const short = (radius * a * c) / deviation;
  return { x: mu[0], y: mu[1], long, short, cos: Math.cos(angle), sin: Math.sin(angle) };
}

/** Where a point is, if the ellipse is the unit circle.
 * @type {(ellipse: Ellipse, x: number, y: number) => Vector} */
export function inFrame(ellipse, x, y) {
  const dx = x - ellipse.x;
  const dy = y - ellipse.y;
  const { cos, sin } = ellipse;
  return [(cos * dx + sin * dy) / ellipse.long, (cos * dy - sin * dx) / ellipse.short];
}

/** The way back from that. @type {(ellipse: Ellipse, angle: number, radius?: number) => Vector} */
export function pointOf({ x, y, long, short, cos, sin }, angle, radius = 1) {
  const u = radius * long * Math.cos(angle);
  const v = radius * short * Math.sin(angle);
  return [x + cos * u - sin * v, y + sin * u + cos * v];
}

/** Half the sides of the box around it. @type {(ellipse: Ellipse) => Vector} */
export const reachOf = ({ long, short, cos, sin }) => [
  Math.sqrt((long * cos) ** 2 + (short * sin) ** 2),
  Math.sqrt((long * sin) ** 2 + (short * cos) ** 2),
];

/** The box around some, as the upright ellipse that fills it. @type {(some: Ellipse[]) => Ellipse} */
export function boxAround(some) {
  let [left, right, low, high] = [Infinity, -Infinity, Infinity, -Infinity];
  for (const ellipse of some) {
    const reach = reachOf(ellipse);
    left = Math.min(left, ellipse.x - reach[0]);
    right = Math.max(right, ellipse.x + reach[0]);
    low = Math.min(low, ellipse.y - reach[1]);
    high = Math.max(high, ellipse.y + reach[1]);
  }
  const [long, short] = [(right - left) / 2, (high - low) / 2];
  return { x: left + long, y: low + short, long, short, cos: 1, sin: 0 };
}

/** On a canvas of this size, whose middle shows `middle`, and where y runs down.
 * @type {(ellipse: Ellipse, middle: { x: number, y: number }, scale: number, width: number, height: number) => Ellipse} */
export function inPixels({ x, y, long, short, cos, sin }, middle, scale, width, height) {
  const across = width / 2 + (x - middle.x) * scale;
  const down = height / 2 - (y - middle.y) * scale;
  return { x: across, y: down, long: long * scale, short: short * scale, cos, sin: -sin };
}

/** Begin a path along an ellipse that is in pixels.
 * @type {(pen: CanvasRenderingContext2D, ellipse: Ellipse) => void} */
export function trace(pen, ellipse) {
  const { x, y, long, short, cos, sin } = ellipse;
  pen.beginPath();
  if (short < 20_000) return pen.ellipse(x, y, long, short, Math.atan2(sin, cos), 0, 2 * Math.PI);
  // A canvas works in float32, and would misplace so large an outline. Give it the part in view.
  const [width, height] = [pen.canvas.clientWidth, pen.canvas.clientHeight];
  const [u, v] = inFrame(ellipse, width / 2, height / 2);
  const [middle, half] = [Math.atan2(v, u), (2 * Math.hypot(width, height)) / short];
  for (let step = -32; step <= 32; step++) {
    const [px, py] = pointOf(ellipse, middle + (half * step) / 32);
    pen.lineTo(px, py);
  }
  for (const end of [half, -half]) {
    const [px, py] = pointOf(ellipse, middle + end, 1 - half);
    pen.lineTo(px, py);
  }
}
