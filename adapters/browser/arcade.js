// Arcade physics: whatever the game tests against its player, and what comes of each test.

import { kindOf } from "./bodies.js";
import { placing, rectangle } from "./things.js";
import { TileLayer } from "./tiles.js";

/**
 * @typedef {import("./bodies.js").Box} Box
 * @typedef {import("./things.js").Thing} Thing
 * @typedef {{isSolid: boolean, fires: boolean, mayRefuse: boolean}} Test
 */

const FRAMES_A_CENSUS = 10;
/** @type {[string, number, number][]} Each side of the world, with its normal. */
const SIDES = [["left", 1, 0], ["right", -1, 0], ["up", 0, 1], ["down", 0, -1]];

/**
 * @param {any} operand Of a collider.
 * @returns {any[]}
 */
function membersOf(operand) {
  if (Array.isArray(operand)) return operand.flatMap(membersOf);
  return operand?.isParent ? (operand.children ? operand.getChildren() : []) : operand ? [operand] : [];
}

/**
 * @param {any} body
 * @param {boolean} isOneWay
 * @returns {object[]}
 */
function shapesOf({ width, height, isCircle }, isOneWay) {
  return [isCircle ? { circle: width / 2, at: placing(width / 2, height / 2) } : rectangle([0, 0, width, height], isOneWay)];
}

export class Arcade {
  /**
   * @param {import("./bodies.js").Candidate} player
   * @param {import("./things.js").Things} things
   * @param {Map<string, string>} sorts By family, for those that the game's own test may let the player through.
   */
  constructor(player, things, sorts) {
    this.player = player;
    this.body = player.object.body;
    this.world = this.body.world;
    this.things = things;
    this.sorts = sorts;
    /** @type {Map<any, TileLayer>} */
    this.layers = new Map();
    /** @type {Map<any, Test>} This frame's, by operand. */
    this.tests = new Map();
    /** @type {{other: any, body: any, test: Test, pushed: number[]}[]} */
    this.hits = [];
    /** @type {Set<any>} */
    this.bodies = new Set();
    /** @type {object | null} */
    this.slide = null;
    this.frames = 0;
    const collide = Object.getPrototypeOf(this.world).collideObjects.bind(this.world);
    this.world.collideObjects = (/** @type {any[]} */ ...parts) => this.watch(collide, parts);
  }

  /** A player that heeds some side of nothing may pass into anything by it. */
  get passesSomeSide() {
    const { up, down, left, right } = this.body.checkCollision;
    return !(up && down && left && right);
  }

  /** @param {any} other A body, a group or a layer. */
  isInItsMask(other) {
    return other.collisionCategory === undefined || this.world.canCollide(this.body, other);
  }

  /**
   * @param {any} operand
   * @returns {boolean}
   */
  hasThePlayer(operand) {
    const { object } = this.player;
    if (Array.isArray(operand)) return operand.some((own) => this.hasThePlayer(own));
    return operand === object || operand === this.body || Boolean(operand?.isParent && operand.children && operand.contains(object));
  }

  /**
   * @param {Function} collide
   * @param {any[]} parts
   */
  watch(collide, parts) {
    const [first, second, onHit, mayHit, context, isAnOverlap] = parts;
    const partner = this.hasThePlayer(first) ? (second ?? first) : this.hasThePlayer(second) ? first : null;
    if (!partner) return collide(...parts);
    const { body } = this;
    const test = { isSolid: !isAnOverlap, fires: Boolean(onHit) || isAnOverlap, mayRefuse: Boolean(mayHit) && !isAnOverlap };
    if (!this.tests.get(partner)?.isSolid) this.tests.set(partner, test);
    const otherOf = (/** @type {any} */ a, /** @type {any} */ b) => (this.hasThePlayer(a) ? b : this.hasThePlayer(b) ? a : null);
    let before = [0, 0];
    const watchedTest = (/** @type {any} */ a, /** @type {any} */ b) => {
      const answer = mayHit ? mayHit.call(context, a, b) : true;
      // Between bodies, only `false` itself refuses.
      const isRefused = otherOf(a, b)?.tilemapLayer ? !answer : answer === false;
      if (isRefused && test.isSolid) this.noteARefusal(otherOf(a, b));
      before = [body.x, body.y];
      return answer;
    };
    const watchedHit = (/** @type {any} */ a, /** @type {any} */ b) => {
      const other = otherOf(a, b);
      if (other) this.hits.push({ other, body: other.body ?? other, test, pushed: [body.x - before[0], body.y - before[1]] });
      this.noteTheSlide();
      onHit?.call(context, a, b);
    };
    if (!this.slide) this.noteTheSlide();
    return collide(first, second, watchedHit, watchedTest, context, isAnOverlap);
  }

  noteTheSlide() {
    const { prev, newVelocity, x, y } = this.body;
    this.slide = { from: [prev.x, prev.y], asked: [newVelocity.x, newVelocity.y], ...this.slide, to: [x, y] };
  }

  /** @param {any} other */
  noteARefusal(other) {
    if (other?.tilemapLayer) this.layers.get(other.tilemapLayer)?.refused.add(other.index);
    else if (other && this.sorts.get(kindOf(other)) !== "area") this.sorts.set(kindOf(other), "one-way");
  }

  /**
   * @param {any} body
   * @param {Test} test
   * @returns {Thing}
   */
  put(body, test) {
    const family = test.mayRefuse ? kindOf(body.gameObject) : undefined;
    const sort = family && this.sorts.get(family);
    const isFixed = body.immovable || body.moves === false || body.pushable === false;
    const { none, down, left, right } = body.checkCollision;
    const role = !test.isSolid || sort === "area" || body.customSeparateY ? "area" : isFixed ? "ground" : "actor";
    const isOneWay = role !== "area" && (!down || !left || !right || this.passesSomeSide || sort === "one-way");
    const form = () => ({ type: "Arcade body", role, family, layer: none ? 2 : 1, shapes: shapesOf(body, isOneWay) });
    const look = `${role} ${isOneWay} ${none} ${body.width} ${body.height}`;
    this.bodies.add(body);
    return this.things.put(body, () => kindOf(body.gameObject), { look, form, x: body.x, y: body.y });
  }

  /** @param {Box} box */
  takeACensus(box) {
    /** @type {Map<any, Test>} */
    const tested = new Map();
    for (const [partner, test] of this.tests) {
      for (const member of membersOf(partner)) {
        const key = member.isTilemap ? member : (member.body ?? member);
        const isInPlay = member.isTilemap ? member.layer : key.enable && key !== this.body;
        if (isInPlay && this.isInItsMask(partner) && this.isInItsMask(key) && !tested.get(key)?.isSolid) tested.set(key, test);
      }
    }
    for (const [key, layer] of this.layers) {
      if (tested.has(key)) continue;
      layer.remove();
      this.layers.delete(key);
    }
    for (const body of this.bodies) {
      if (tested.has(body)) continue;
      this.things.remove(body);
      this.bodies.delete(body);
    }
    for (const [key, test] of tested) {
      if (!key.isTilemap) {
        this.put(key, test);
        continue;
      }
      const layer = this.layers.get(key) ?? new TileLayer(key, this.things);
      this.layers.set(key, Object.assign(layer, { isSolid: test.isSolid, fires: test.fires }));
      layer.follow(box, this.passesSomeSide);
    }
    this.putTheBounds();
  }

  putTheBounds() {
    const { left, right, top, bottom } = this.body.customBoundsRectangle ?? this.world.bounds;
    const distances = [left, -right, top, -bottom];
    const sides = SIDES.flatMap(([side, x, y], at) => (this.world.checkCollision[side] ? { half_plane: [x, y, distances[at]] } : []));
    const form = () => ({ type: "World bounds", role: "ground", shapes: sides });
    if (this.body.collideWorldBounds) this.things.put(this.world, () => "World bounds", { look: `${distances} ${sides.length}`, form, x: 0, y: 0 });
    else this.things.remove(this.world);
  }

  /**
   * @param {Thing} thing
   * @param {Box} other
   * @param {number[]} pushed
   */
  contactWith(thing, [left, top, width, height], [pushedX, pushedY]) {
    const { x, y, halfWidth, halfHeight } = this.body;
    const middle = [x + halfWidth, y + halfHeight];
    const at = [Math.min(Math.max(middle[0], left), left + width), Math.min(Math.max(middle[1], top), top + height)];
    const isSideways = pushedX || pushedY ? !pushedY : Math.abs(middle[0] - at[0]) - halfWidth > Math.abs(middle[1] - at[1]) - halfHeight;
    const normal = isSideways ? [Math.sign(pushedX || middle[0] - at[0]), 0] : [0, Math.sign(pushedY || middle[1] - at[1])];
    return { thing: thing.id, with: thing.node, at, normal };
  }

  /** @param {Box} box */
  contacts(box) {
    const contacts = [];
    for (const { other, body, pushed } of this.hits.filter(({ test }) => test.isSolid)) {
      const thing = this.things.all.get(other.tilemapLayer ?? body);
      const layer = this.layers.get(other.tilemapLayer);
      const [x, y, width, height] = layer ? layer.boxOf(other.y * layer.columns + other.x) : [0, 0, body.width, body.height];
      if (thing) contacts.push(this.contactWith(thing, [thing.x + x, thing.y + y, width, height], pushed));
    }
    const bounds = this.things.all.get(this.world);
    const { left, right, top, bottom } = this.body.customBoundsRectangle ?? this.world.bounds;
    const gaps = [box[0] - left, right - box[0] - box[2], box[1] - top, bottom - box[1] - box[3]];
    for (const [at, [side, x, y]] of SIDES.entries()) {
      const point = [box[0] + (box[2] * (1 - x)) / 2, box[1] + (box[3] * (1 - y)) / 2];
      if (bounds && this.body.blocked[side] && gaps[at] < 0.01) contacts.push({ thing: bounds.id, with: bounds.node, at: point, normal: [x, y] });
    }
    return contacts;
  }

  /**
   * @param {Box} box
   * @param {boolean} skims
   */
  endAFrame(box, skims) {
    const { body } = this;
    const areas = [...this.layers.values()].flatMap((layer) => layer.areasUnder(box));
    for (const { other, body: own, test } of this.hits) {
      const isAnArea = !test.isSolid || (test.fires && !own.immovable);
      if (isAnArea && !other.tilemapLayer && own.checkCollision) areas.push(this.things.all.get(own) ?? this.put(own, test));
    }
    const isDue = !skims || this.frames++ % FRAMES_A_CENSUS === 0 || areas.length > 0;
    const idle = !body.enable || this.world.isPaused || !this.player.scene.sys.isActive();
    if (isDue && !idle) this.takeACensus(box);
    const form = () => ({ type: "Arcade body", role: "player", mask: body.checkCollision.none ? 0 : 1, shapes: shapesOf(body, false) });
    const look = `${body.width} ${body.height} ${body.checkCollision.none}`;
    this.things.put(body, () => this.player.name, { look, form, x: box[0], y: box[1] });

    const isOnABody = body.touching.down && this.hits.some(({ test }) => test.isSolid);
    const told = skims ? {} : { contacts: this.contacts(box), slides: this.slide && !idle ? [this.slide] : [] };
    this.tests.clear();
    this.hits = [];
    this.slide = null;
    return { areas, isGrounded: body.blocked.down || isOnABody, detail: { ...told, idle } };
  }
}
