// Small dense matrices, as lists of rows. The Python is in densities/tilted/triangles.py.

/** @typedef {number[]} Vector */
/** @typedef {Vector[]} Matrix */

/** @type {<T>(count: number, make: (i: number) => T) => T[]} */
export function times(count, make) {
  const made = [];
  for (let i = 0; i < count; i++) made.push(make(i));
  return made;
}

/** @type {(value: number, least: number, most: number) => number} */
export const within = (value, least, most) => Math.min(Math.max(value, least), most);

/** @type {(numbers: Vector) => number} */
export const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

/** @type {(x: Vector, y: Vector) => number} */
export function dot(x, y) {
  let total = 0;
  for (let i = 0; i < x.length; i++) total += x[i] * y[i];
  return total;
}

/** @type {(x: Vector, y: Vector) => Vector} */
export const minus = (x, y) => x.map((each, i) => each - y[i]);

/** @type {(a: Matrix) => Matrix} */
export const transposed = (a) => a[0].map((_, j) => a.map((row) => row[j]));

/** @type {(entries: Vector) => Matrix} */
export const diagonal = (entries) =>
  entries.map((entry, i) => times(entries.length, (j) => (i === j ? entry : 0)));

/** a a^T. @type {(a: Matrix) => Matrix} */
export const gram = (a) => a.map((row) => a.map((other) => dot(row, other)));

/** Its lower triangular factor, or null if it is not positive definite.
 * @type {(a: Matrix) => Matrix | null} */
export function cholesky(a) {
  const factor = a.map((row) => row.map(() => 0));
  for (let i = 0; i < a.length; i++) {
    for (let j = 0; j <= i; j++) {
      let left = a[i][j];
      for (let k = 0; k < j; k++) left -= factor[i][k] * factor[j][k];
      if (i === j && !(left > 0)) return null;
      factor[i][j] = i === j ? Math.sqrt(left) : left / factor[j][j];
    }
  }
  return factor;
}

/** The y for which factor y = x. @type {(factor: Matrix, x: Vector) => Vector} */
export function whiten(factor, x) {
  const y = x.slice();
  for (let i = 0; i < y.length; i++) {
    for (let k = 0; k < i; k++) y[i] -= factor[i][k] * y[k];
    y[i] /= factor[i][i];
  }
  return y;
}

/** log det of factor factor^T. @type {(factor: Matrix) => number} */
export const logVolume = (factor) => 2 * sum(factor.map((row, i) => Math.log(row[i])));

/** The axes of the ellipsoid that these columns make of a ball. Turning two columns together
 * leaves that as it was, so turn them until all are at right angles (Jacobi).
 * @type {(columns: Matrix) => Matrix} */
export function principalAxes(columns) {
  const axes = columns.slice();
  for (let sweep = 0, isDone = false; sweep < 30 && !isDone; sweep++) {
    isDone = true;
    for (let i = 0; i < axes.length; i++) {
      for (let j = 0; j < i; j++) {
        const [u, v] = [axes[i], axes[j]];
        const [uu, uv, vv] = [dot(u, u), dot(u, v), dot(v, v)];
        if (Math.abs(uv) <= 1e-14 * Math.sqrt(uu * vv)) continue;
        const angle = Math.atan((2 * uv) / (uu - vv)) / 2;
        const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
        axes[i] = u.map((each, k) => cos * each + sin * v[k]);
        axes[j] = v.map((each, k) => cos * each - sin * u[k]);
        isDone = false;
      }
    }
  }
  return axes;
}
