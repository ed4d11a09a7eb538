// The game in its own window: what its player does, and frames that come at the pace of a clock.

import { controlOf } from "./inputs.js";
import { FRAME_MS, PAGE_SIZE } from "./stage.js";

const WISHES = new Map([["F8", "mark"], ["F9", "pause"], ["F10", "step"]]);
const RECORDED = ["keydown", "keyup", "mousedown", "mouseup", "mousemove", "click"];
/** A replay could not have these. */
const HELD_BACK = ["blur", "focus", "visibilitychange", "wheel", "mouseover", "mouseout", "touchstart", "touchend"];
/** A game that falls further behind than this goes on in slow motion. */
const LONGEST_LAG_MS = 100;

export class Person {
  constructor() {
    /** @type {{event: string, control?: string, actions?: string[]}[]} */
    this.heard = [];
    /** @type {string[]} */
    this.wishes = [];
    /** @type {string[]} */
    this.unplayed = [];
    this.dueMs = 0;
    this.hasTakenOver = false;
    addEventListener("resize", () => this.fitThePage());
    for (const type of ["keydown", "keyup"]) addEventListener(type, (event) => this.hear(event));
  }

  fitThePage() {
    const scale = Math.min(innerWidth / PAGE_SIZE[0], innerHeight / PAGE_SIZE[1]);
    document.querySelector("iframe")?.style.setProperty("transform", `scale(${scale})`);
  }

  /** @param {any} page */
  listenTo(page) {
    this.fitThePage();
    page.addEventListener("DOMContentLoaded", () => (document.title = page.document.title));
    for (const type of [...RECORDED, ...HELD_BACK]) {
      page.addEventListener(type, (/** @type {any} */ event) => this.hear(event), true);
    }
  }

  /**
   * The game is given a copy of it as the next frame begins.
   * @param {any} event
   */
  hear(event) {
    const { type, keyCode, key, code, clientX, clientY, button, buttons } = event;
    if (!event.isTrusted) return;
    event.stopImmediatePropagation();
    const isAKey = type.startsWith("key");
    if (isAKey) event.preventDefault();
    const wish = WISHES.get(key);
    if (wish && type === "keydown" && (wish === "step" || !event.repeat)) this.wishes.push(wish);
    if (wish || event.repeat || !RECORDED.includes(type) || !this.hasTakenOver) return;
    const text = JSON.stringify([type, isAKey ? { keyCode, key, code } : { clientX, clientY, button, buttons }]);
    this.heard.push({ event: text, control: isAKey ? controlOf(keyCode) : "", actions: type === "keydown" ? [] : undefined });
  }

  listen() {
    const told = { input: this.heard, wishes: this.wishes };
    this.unplayed.push(...this.heard.map(({ event }) => event));
    this.hasTakenOver = true;
    this.heard = [];
    this.wishes = [];
    return told;
  }

  async waitForTheNextFrame() {
    const nowMs = performance.now();
    const waitMs = this.dueMs - nowMs;
    this.dueMs = (nowMs > this.dueMs + LONGEST_LAG_MS ? nowMs : this.dueMs) + FRAME_MS;
    if (waitMs > 0) await new Promise((resolve) => setTimeout(resolve, waitMs));
  }

  /** @returns {string[]} */
  takeTheEvents() {
    return this.unplayed.splice(0);
  }
}
