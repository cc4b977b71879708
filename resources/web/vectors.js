/** @import {Vector} from "./data.js" */

/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: Vector, b: Vector) => Vector} */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/** @type {(a: Vector, b: Vector, times?: number) => Vector} */
export const plus = (a, b, times = 1) => [a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times];

/** @type {(a: Vector, b: Vector) => Vector} */
export const minus = (a, b) => plus(a, b, -1);

/** @type {(a: Vector, b: Vector, fraction: number) => Vector} */
export const between = (a, b, fraction) => plus(a, minus(b, a), fraction);

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @type {(value: number, decimals: number) => number} */
export const rounded = (value, decimals) => Number(value.toFixed(decimals)) + 0;

/** @type {(degrees: number) => number} */
export const radians = (degrees) => (degrees * Math.PI) / 180;
