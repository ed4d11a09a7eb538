// The things of the player's world, and what has changed of them since tileprobe was last told.

/**
 * @typedef {import("./bodies.js").Box} Box
 * @typedef {object} Form
 * @property {string} type
 * @property {string} role
 * @property {object[]} shapes
 * @property {string} [family]
 * @typedef {object} Thing
 * @property {number} id
 * @property {string} node
 * @property {string} look It changes when its form does.
 * @property {() => Form} form
 * @property {number} x
 * @property {number} y
 */

/**
 * @param {number} x
 * @param {number} y
 * @returns {number[]}
 */
export function placing(x, y) {
  return [1, 0, 0, 1, x, y];
}

/**
 * @param {Box} box
 * @param {boolean} isOneWay
 * @returns {object}
 */
export function rectangle([x, y, width, height], isOneWay) {
  return { rect: [width, height], at: placing(x + width / 2, y + height / 2), one_way: isOneWay };
}

export class Things {
  constructor() {
    /** @type {Map<any, Thing>} */
    this.all = new Map();
    /** @type {Set<Thing>} */
    this.changed = new Set();
    /** @type {Set<Thing>} */
    this.moved = new Set();
    /** @type {number[]} */
    this.gone = [];
    /** @type {Map<string, number>} */
    this.counts = new Map();
    this.lastId = 0;
  }

  /**
   * @param {any} key
   * @param {() => string} kind
   * @param {Omit<Thing, "id" | "node">} now
   * @returns {Thing}
   */
  put(key, kind, now) {
    let thing = this.all.get(key);
    if (!thing) {
      const name = kind();
      const count = (this.counts.get(name) ?? 0) + 1;
      this.counts.set(name, count);
      thing = { ...now, id: ++this.lastId, node: `${name}/${name} ${count}` };
      this.all.set(key, thing);
      this.changed.add(thing);
    }
    if (thing.look !== now.look) this.changed.add(thing);
    if (thing.x !== now.x || thing.y !== now.y) this.moved.add(thing);
    return Object.assign(thing, now);
  }

  /** @param {any} key */
  remove(key) {
    const thing = this.all.get(key);
    if (!thing) return;
    this.all.delete(key);
    this.changed.delete(thing);
    this.moved.delete(thing);
    this.gone.push(thing.id);
  }

  clear() {
    for (const key of [...this.all.keys()]) this.remove(key);
    this.counts.clear();
  }

  /** @param {Iterable<Thing>} [described] In place of what has changed. */
  tell(described) {
    const describe = (/** @type {Thing} */ { id, node, form, x, y }) => ({ id, node, at: placing(x, y), tags: [node.split("/")[0]], ...form() });
    const changes = { moved: [...this.moved].map(({ id, x, y }) => [id, placing(x, y)]), gone: this.gone };
    const told = { things: [...(described ?? this.changed)].map(describe), ...(described ? {} : changes) };
    this.changed.clear();
    this.moved.clear();
    this.gone = [];
    return told;
  }
}
