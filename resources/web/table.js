// Reads and writes the records in the core's memory, by the layouts that the page carries.

/** @import {Layout} from "./data.js" */

/** @type {Record<string, (view: DataView, at: number) => number>} */
const READERS = {
  f8: (view, at) => view.getFloat64(at, true),
  i8: (view, at) => Number(view.getBigInt64(at, true)),
  i4: (view, at) => view.getInt32(at, true),
  i1: (view, at) => view.getInt8(at),
  u1: (view, at) => view.getUint8(at),
  b1: (view, at) => view.getUint8(at),
};

/** @type {Record<string, (view: DataView, at: number, value: number) => void>} */
const WRITERS = {
  f8: (view, at, value) => view.setFloat64(at, value, true),
  i8: (view, at, value) => view.setBigInt64(at, BigInt(value), true),
  b1: (view, at, value) => view.setUint8(at, value),
};

export class Table {
  /**
   * @param {ArrayBuffer} memory
   * @param {Layout & {address: number, rows: number}} layout
   */
  constructor(memory, { address, rows, stride, fields }) {
    this.rows = rows;
    this.stride = stride;
    this.fields = fields;
    this.bytes = new Uint8Array(memory, address, rows * stride);
    this.view = new DataView(memory, address, rows * stride);
  }

  /** @param {string} name */
  get(name, row = 0) {
    const { type, offset } = this.fields[name];
    return READERS[type](this.view, row * this.stride + offset);
  }

  /** @param {string} name */
  vector(name, row = 0) {
    const at = row * this.stride + this.fields[name].offset;
    return [0, 8, 16].map((step) => this.view.getFloat64(at + step, true));
  }

  /**
   * @param {string} name A field of the first row.
   * @param {number[]} vector
   */
  setVector(name, vector) {
    for (const axis of [0, 1, 2]) this.view.setFloat64(this.fields[name].offset + 8 * axis, vector[axis], true);
  }

  get floats() {
    return new Float32Array(this.bytes.buffer, this.bytes.byteOffset, this.bytes.length / 4);
  }

  /** @param {Record<string, number | boolean>} values The fields of the first row. */
  set(values) {
    for (const [name, value] of Object.entries(values)) {
      const { type, offset } = this.fields[name];
      WRITERS[type](this.view, offset, Number(value));
    }
  }
}
