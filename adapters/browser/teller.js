// What each frame did to the player and its world, as the protocol has it.

import { Arcade } from "./arcade.js";
import { boxOf, candidatesIn, isThere, shift, variablesOf } from "./bodies.js";
import { Things } from "./things.js";

/**
 * @param {Record<string, any>} detail
 * @returns {Record<string, any>}
 */
function withoutWhatIsEmpty(detail) {
  const isTold = (/** @type {any} */ value) => value && (typeof value !== "object" || Object.keys(value).length > 0);
  return Object.fromEntries(Object.entries(detail).filter(([, value]) => isTold(value)));
}

export class Teller {
  /**
   * @param {import("./stage.js").Stage} stage
   * @param {{player?: string, sorts?: Record<string, string>}} hello
   */
  constructor(stage, { player, sorts = {} }) {
    this.stage = stage;
    this.wanted = player;
    this.sorts = new Map(Object.entries(sorts));
    this.things = new Things();
    /** @type {import("./bodies.js").Candidate | undefined} */
    this.player = undefined;
    /** @type {Arcade | undefined} */
    this.arcade = undefined;
    /** @type {import("./bodies.js").Box} */
    this.box = [0, 0, 1, 1];
    /** @type {string[]} */
    this.inside = [];
    /** @type {Record<string, any>} */
    this.variables = {};
    this.level = "";
    /** @type {any} A scene that starts again has a new one. */
    this.levelsMark = undefined;
    this.isLevelUnnamed = false;
    this.faultsTold = 0;
    this.skims = false;
  }

  candidates() {
    return candidatesIn(this.stage.game).map((own) => ({ name: own.name, at: boxOf(own).slice(0, 2), collides: own.physics !== "plain" }));
  }

  lookForThePlayer() {
    const { player, wanted } = this;
    if (!wanted || (player && isThere(player))) return player;
    const found = candidatesIn(this.stage.game).filter(isThere);
    const bodies = found.filter(({ physics }) => physics !== "plain");
    return found.find(({ name }) => name === wanted) ?? bodies.find(({ name }) => name.toLowerCase().includes(wanted.toLowerCase()));
  }

  /** @returns {object[]} The events. */
  followThePlayer() {
    const last = this.player;
    const player = (this.player = this.lookForThePlayer());
    if (player === last) return [];
    this.variables = {};
    this.things.remove(this.arcade?.body);
    this.arcade = undefined;
    if (!player) return [{ event: "no-player" }];
    this.things.clear();
    if (player.physics === "arcade") this.arcade = new Arcade(player, this.things, this.sorts);
    const mark = this.arcade?.world ?? player.scene.matter?.world ?? player.scene.cameras.main;
    this.isLevelUnnamed = mark !== this.levelsMark;
    this.levelsMark = mark;
    return [{ event: "new-player" }];
  }

  /**
   * One scene often plays every level, so its name has a sum of where its ground is.
   * @param {any} scene
   */
  nameTheLevel(scene) {
    const { staticBodies } = scene.physics?.world ?? {};
    const bodies = Array.isArray(staticBodies?.entries) ? staticBodies.entries : [...(staticBodies ?? [])];
    const layers = scene.children.list.filter((/** @type {any} */ own) => own.isTilemap);
    const tiles = layers.flatMap((/** @type {any} */ { layer }) => layer.data.flat().map((/** @type {any} */ tile) => Number(tile?.collides ?? 0)));
    const numbers = layers.length > 0 ? tiles : bodies.flatMap((/** @type {any} */ { x, y }) => [x, y]);
    const sum = numbers.reduce((/** @type {number} */ own, /** @type {number} */ next) => (own * 31 + Math.round(Math.abs(next))) % 65521, 1);
    this.level = `${scene.sys.settings.key} ${sum.toString(16).padStart(4, "0")}`;
    this.isLevelUnnamed = false;
  }

  changedVariables() {
    const before = this.variables;
    this.variables = this.player ? variablesOf(this.player) : {};
    return Object.fromEntries(Object.entries(this.variables).filter(([name, value]) => before[name] !== value));
  }

  /** @returns {{row: any[], detail: Record<string, any>}} */
  endAFrame() {
    const events = this.followThePlayer();
    const { player, arcade } = this;
    if (player) this.box = boxOf(player);
    if (player && this.isLevelUnnamed) {
      this.nameTheLevel(player.scene);
      events.unshift({ event: "level", name: this.level });
    }
    const frame = arcade?.endAFrame(this.box, this.skims);
    const inside = [...new Set(frame?.areas.map(({ node }) => node))];
    const detail = {
      idle: !player,
      ...frame?.detail,
      ...this.things.tell(),
      events,
      entered: inside.filter((node) => !this.inside.includes(node)),
      left: this.inside.filter((node) => !inside.includes(node)),
      variables: this.skims ? {} : this.changedVariables(),
      errors: this.stage.faults.slice(this.faultsTold),
    };
    this.inside = inside;
    this.faultsTold = this.stage.faults.length;
    const [x, y, width, height] = this.box;
    const velocity = arcade?.body.velocity;
    const row = [x, y, velocity?.x ?? null, velocity?.y ?? null, frame?.isGrounded ?? null, width, height];
    return { row, detail: withoutWhatIsEmpty(detail) };
  }

  /** @param {[number, number]} corner */
  putThePlayerAt([x, y]) {
    if (!this.player) return;
    shift(this.player, x - this.box[0], y - this.box[1]);
    this.box = boxOf(this.player);
    const thing = this.things.all.get(this.arcade?.body);
    if (thing) [thing.x, thing.y] = this.box;
  }

  /** @param {boolean} isAllWanted */
  firstDetail(isAllWanted) {
    const things = [...this.things.all].filter(([key]) => isAllWanted || key === this.arcade?.body);
    this.inside = [];
    this.variables = {};
    return withoutWhatIsEmpty({ ...this.things.tell(things.map(([, thing]) => thing)), variables: this.changedVariables() });
  }
}
