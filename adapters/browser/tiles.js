// A tile layer that the player is tested against. Its solid tiles are one thing, and each that only fires is an area.

import { rectangle } from "./things.js";

/** @typedef {import("./bodies.js").Box} Box */

const [EMPTY, SOLID, ONE_WAY, AREA] = [0, 1, 2, 3];
/** Beyond those near the player, tiles are looked at this often. */
const FRAMES_A_SURVEY = 30;

export class TileLayer {
  /**
   * @param {any} layer
   * @param {import("./things.js").Things} things
   */
  constructor(layer, things) {
    this.layer = layer;
    this.things = things;
    this.name = String(layer.layer.name).replaceAll("/", ".");
    this.columns = layer.layer.width;
    this.sorts = new Uint8Array(this.columns * layer.layer.height);
    /** @type {Map<number, object>} By cell, the key of an area. */
    this.areas = new Map();
    /** @type {Set<number>} The indices of tiles that the game's own test has let the player through. */
    this.refused = new Set();
    this.version = 0;
    this.frames = 0;
    this.isSolid = false;
    this.fires = false;
    /** The player has heeded only some sides. It stays so, or a game that switches a side would remake the layer each jump. */
    this.isPassed = false;
  }

  /** @returns {[number, number]} */
  get cellSize() {
    const { baseTileWidth, baseTileHeight } = this.layer.layer;
    return [baseTileWidth * this.layer.scaleX, baseTileHeight * this.layer.scaleY];
  }

  /**
   * @param {number} cell
   * @returns {Box} Within the layer.
   */
  boxOf(cell) {
    const [width, height] = this.cellSize;
    return [(cell % this.columns) * width, Math.floor(cell / this.columns) * height, width, height];
  }

  /**
   * @param {Box} box
   * @param {number} margin In cells.
   * @returns {number[]}
   */
  cellsUnder([x, y, width, height], margin) {
    const [wide, high] = this.cellSize;
    const span = (/** @type {number} */ from, /** @type {number} */ to, /** @type {number} */ count) => {
      const first = Math.max(Math.floor(from) - margin, 0);
      return Array.from({ length: Math.min(Math.ceil(to) + margin, count) - first }, (_, step) => first + step);
    };
    const columns = span((x - this.layer.x) / wide, (x + width - this.layer.x) / wide, this.columns);
    const rows = span((y - this.layer.y) / high, (y + height - this.layer.y) / high, this.layer.layer.height);
    return rows.flatMap((row) => columns.map((column) => row * this.columns + column));
  }

  /**
   * @param {number} cell
   * @returns {number}
   */
  sortOf(cell) {
    const { data, callbacks } = this.layer.layer;
    const tile = data[Math.floor(cell / this.columns)][cell % this.columns];
    if (!tile || tile.index < 0) return EMPTY;
    const hasAnOpenSide = !(tile.collideUp && tile.collideDown && tile.collideLeft && tile.collideRight);
    const mayBePassed = hasAnOpenSide || this.isPassed || this.refused.has(tile.index);
    if (this.isSolid && tile.collides && mayBePassed) return ONE_WAY;
    if (tile.collisionCallback || callbacks[tile.index]) return this.isSolid && tile.collideUp ? ONE_WAY : AREA;
    if (this.isSolid && tile.collideUp) return SOLID;
    return this.fires && !this.isSolid ? AREA : EMPTY;
  }

  /**
   * Call it before `follow`, since a pickup is gone by the end of the frame in which it fired.
   * @param {Box} player
   */
  areasUnder(player) {
    return this.areas.size === 0 ? [] : this.cellsUnder(player, 0).flatMap((cell) => this.things.all.get(this.areas.get(cell)) ?? []);
  }

  /**
   * @param {Box} player
   * @param {boolean} passesSomeSide
   */
  follow(player, passesSomeSide) {
    const isDue = this.frames++ % FRAMES_A_SURVEY === 0 || (passesSomeSide && !this.isPassed);
    this.isPassed ||= passesSomeSide;
    for (const cell of isDue ? this.sorts.keys() : this.cellsUnder(player, 1)) {
      const sort = this.sortOf(cell);
      if (sort !== this.sorts[cell]) this.change(cell, sort);
    }
    const { x, y } = this.layer;
    if (this.isSolid) this.things.put(this.layer, () => this.name, { look: String(this.version), form: () => this.form(), x, y });
  }

  /**
   * @param {number} cell
   * @param {number} sort
   */
  change(cell, sort) {
    this.version += Number([sort, this.sorts[cell]].some((own) => own === SOLID || own === ONE_WAY));
    this.sorts[cell] = sort;
    this.things.remove(this.areas.get(cell));
    this.areas.delete(cell);
    if (sort !== AREA) return;
    const [x, y, width, height] = this.boxOf(cell);
    const form = () => ({ type: "Tile", role: "area", shapes: [rectangle([0, 0, width, height], false)] });
    const { index } = this.layer.layer.data[Math.floor(cell / this.columns)][cell % this.columns];
    this.areas.set(cell, form);
    this.things.put(form, () => `${this.name} tile ${index}`, { look: "", form, x: this.layer.x + x, y: this.layer.y + y });
  }

  /** @returns {import("./things.js").Form} */
  form() {
    const cells = [...this.sorts.keys()].filter((cell) => this.sorts[cell] === SOLID || this.sorts[cell] === ONE_WAY);
    const shapes = cells.map((cell) => rectangle(this.boxOf(cell), this.sorts[cell] === ONE_WAY));
    return { type: "TilemapLayer", role: "ground", shapes };
  }

  remove() {
    for (const key of [this.layer, ...this.areas.values()]) this.things.remove(key);
  }
}
