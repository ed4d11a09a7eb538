// One life of the game: its page, loaded afresh in a frame, with its clock, its chance and its loading in our hands.

import { standInForWebGl } from "./graphics.js";

/** A little over a sixtieth, so that rounding never makes a fixed step skip a frame. */
export const FRAME_MS = 1000 / 60 + 1e-6;
/** It is the same with a window and without, so that a click replays. */
export const PAGE_SIZE = [1280, 900];
/** Any day will do, as long as it is always the same. */
const EPOCH_MS = 1.7e12;
const LONGEST_START_MS = 15000;
/** A chain of promises that is no longer than this ends within its frame. */
const PROMISES_A_FRAME = 12;
/** A browser repeats a timer no faster. */
const SHORTEST_PERIOD_MS = 4;
const LEVEL_MARK = /"tilewidth"|"__header__"/;

/** @typedef {{file: string, line: number | null, message: string}} Fault */

/** @returns {Promise<void>} */
function nextTask() {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => resolve();
    port2.postMessage(null);
  });
}

/** @returns {() => number} A xorshift, from 0 up to 1. */
function seededNumbers() {
  let state = 0x9e3779b9;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

/**
 * @param {any} error
 * @returns {Fault} At the first line that is the game's own and not Phaser's.
 */
function faultOf(error) {
  const places = [...String(error?.stack).matchAll(/\/\/[^/]+\/([^\s?)]+?)(?:\?\S*?)?:(\d+):\d+/g)];
  const inThePage = places.filter(([, file]) => !file.startsWith("tileprobe~"));
  const [, file, line] = inThePage.find(([, own]) => !/phaser[^/]*$/i.test(own)) ?? inThePage[0] ?? [];
  return { file: decodeURIComponent(file ?? ""), line: line ? Number(line) : null, message: String(error) };
}

export class Stage {
  /**
   * @param {string} address Of the game's page.
   * @param {boolean} hasAWindow
   */
  constructor(address, hasAWindow) {
    this.hasAWindow = hasAWindow;
    this.nowMs = 0;
    /** @type {any} */
    this.game = null;
    /** @type {any} */
    this.window = null;
    /** @type {Fault[]} */
    this.faults = [];
    /** @type {string[]} */
    this.levels = [];
    /** @type {string[]} The scripts that could not be loaded. */
    this.missing = [];
    /** @type {Map<number, {run: Function, dueMs: number, periodMs?: number}>} */
    this.timers = new Map();
    /** @type {Map<number, Function>} */
    this.frameCalls = new Map();
    /** @type {Map<string, string>} By name, each with its value. */
    this.cookies = new Map();
    this.lastId = 0;
    this.loads = 0;
    /** @type {() => void} */
    this.onLoaded = () => {};
    /** @type {(page: any) => void} */
    this.onAPage = () => {};

    document.querySelector("iframe")?.remove();
    localStorage.clear();
    sessionStorage.clear();
    // The server puts a call to this ahead of each page's own scripts.
    Object.assign(window, { tileprobe: (/** @type {any} */ page) => this.takeOver(page) });
    this.frame = document.createElement("iframe");
    [this.frame.width, this.frame.height] = PAGE_SIZE.map(String);
    this.frame.src = address;
    this.awaitAPage();
    document.body.append(this.frame);
  }

  awaitAPage() {
    this.frame.addEventListener("load", this.beginALoad(), { once: true });
  }

  /** @returns {() => void} What ends it. No frame is played until then. */
  beginALoad() {
    let isOpen = true;
    this.loads += 1;
    return () => {
      this.loads -= Number(isOpen);
      isOpen = false;
      if (this.loads === 0) this.onLoaded();
    };
  }

  /** @param {any} page */
  takeOver(page) {
    this.window = page;
    this.game = null;
    this.timers.clear();
    this.frameCalls.clear();
    this.takeTheClock(page);
    this.watchTheLoading(page);
    this.catchTheGame(page);
    this.keepTheCookies(page);
    const random = seededNumbers();
    page.Math.random = random;
    page.crypto.getRandomValues = (/** @type {any} */ list) => Object.assign(list, list.map(() => random() * 2 ** 32));
    Object.assign(page, { alert() {}, confirm: () => true, prompt: () => "", open: () => null });
    Object.defineProperty(page, "indexedDB", { value: undefined });
    Object.defineProperty(page, "devicePixelRatio", { value: 1 });
    page.navigator.getGamepads = () => [];
    page.navigator.serviceWorker.register = () => new Promise(() => {});
    page.addEventListener("unhandledrejection", (/** @type {any} */ event) => console.error(String(event.reason)));
    page.addEventListener("error", (/** @type {any} */ event) => this.noteAnError(event), true);
    page.navigation.addEventListener("navigate", (/** @type {any} */ event) => {
      if (!event.destination.sameDocument && !event.downloadRequest) this.awaitAPage();
    });
    if (!this.hasAWindow) standInForWebGl(page);
    this.onAPage(page);
  }

  /**
   * They end with this life.
   * @param {any} page
   */
  keepTheCookies(page) {
    Object.defineProperty(page.document, "cookie", {
      get: () => [...this.cookies.values()].join("; "),
      set: (text) => {
        const pair = String(text).split(";")[0].trim();
        const expiry = /expires=([^;]+)/i.exec(text)?.[1] ?? "";
        const hasExpired = /max-age=\s*(0|-)/i.test(text) || Date.parse(expiry) < EPOCH_MS;
        if (hasExpired) this.cookies.delete(pair.split("=")[0]);
        else this.cookies.set(pair.split("=")[0], pair);
      },
    });
  }

  /** @param {any} event */
  noteAnError(event) {
    if (event.error) this.noteAFault(event.error);
    if (event.target.tagName === "SCRIPT") this.missing.push(event.target.src);
  }

  /** @param {any} error */
  noteAFault(error) {
    this.faults.push(faultOf(error));
    console.error(String(error?.stack ?? error));
  }

  /** @param {any} page */
  takeTheClock(page) {
    const now = () => EPOCH_MS + Math.floor(this.nowMs);
    page.performance.now = () => this.nowMs;
    page.Date.now = now;
    page.Date = new Proxy(page.Date, {
      construct: (date, parts, kind) => Reflect.construct(date, parts.length ? parts : [now()], kind),
    });
    const setTimer = (/** @type {boolean} */ repeats) => (/** @type {any} */ call, delayMs = 0, /** @type {any[]} */ ...parts) => {
      const run = typeof call === "function" ? () => call(...parts) : () => page.eval(call);
      const waitMs = Number(delayMs) || 0;
      this.timers.set(++this.lastId, { run, dueMs: this.nowMs + waitMs, periodMs: repeats ? waitMs : undefined });
      return this.lastId;
    };
    page.setTimeout = setTimer(false);
    page.setInterval = setTimer(true);
    page.clearTimeout = page.clearInterval = (/** @type {number} */ id) => this.timers.delete(id);
    page.requestAnimationFrame = (/** @type {Function} */ call) => {
      this.frameCalls.set(++this.lastId, call);
      return this.lastId;
    };
    page.cancelAnimationFrame = (/** @type {number} */ id) => this.frameCalls.delete(id);
  }

  /** @param {any} page */
  watchTheLoading(page) {
    const stage = this;
    const { send } = page.XMLHttpRequest.prototype;
    page.XMLHttpRequest.prototype.send = function (/** @type {any} */ body) {
      this.addEventListener("loadend", stage.beginALoad());
      this.addEventListener("load", () => stage.noteALevel(this.responseURL, this.response));
      send.call(this, body);
    };
    const promising = [
      [page, "fetch", "createImageBitmap"],
      [page.Response.prototype, "text", "json", "blob", "arrayBuffer"],
      [page.BaseAudioContext.prototype, "decodeAudioData"],
      [page.FontFace.prototype, "load"],
      [page.document.fonts, "load"],
    ];
    for (const [holder, ...names] of promising) {
      for (const name of names) {
        const method = holder[name];
        holder[name] = function (/** @type {any[]} */ ...parts) {
          const promise = method.apply(this ?? holder, parts);
          const end = stage.beginALoad();
          promise.then(end, end);
          return promise;
        };
      }
    }
    const source = /** @type {any} */ (Object.getOwnPropertyDescriptor(page.HTMLImageElement.prototype, "src"));
    Object.defineProperty(page.HTMLImageElement.prototype, "src", {
      ...source,
      set(address) {
        const end = stage.beginALoad();
        for (const outcome of ["load", "error"]) this.addEventListener(outcome, end);
        source.set.call(this, address);
      },
    });
  }

  /**
   * @param {string} address
   * @param {any} contents
   */
  noteALevel(address, contents) {
    if (typeof contents === "string" && LEVEL_MARK.test(contents) && address.startsWith(location.origin)) {
      this.levels.push(decodeURIComponent(new URL(address).pathname.slice(1)));
      this.levels.sort();
    }
  }

  /**
   * However it was bundled, a Phaser game's constructor sets `config` and then `isBooted`.
   * @param {any} page
   */
  catchTheGame(page) {
    const stage = this;
    Object.defineProperty(page.Object.prototype, "isBooted", {
      configurable: true,
      set(value) {
        Object.defineProperty(this, "isBooted", { value, writable: true, enumerable: true, configurable: true });
        if (!Object.hasOwn(this.config ?? {}, "renderType")) return;
        stage.game = this;
        if (!stage.hasAWindow) this.config.audio = { noAudio: true };
      },
    });
  }

  /** A loader with an `update` takes up its next files in a frame. Here it needs none, so that sounds do not change the count. */
  async finishTheLoading() {
    while (this.loads > 0) {
      await new Promise((resolve) => (this.onLoaded = () => resolve(null)));
      await nextTask();
      for (const scene of this.game?.scene?.scenes ?? []) scene.sys.load?.update?.();
    }
  }

  /** @returns {Promise<boolean>} Whether a game has begun. */
  async start() {
    const deadlineMs = performance.now() + LONGEST_START_MS;
    await this.finishTheLoading();
    while (!this.game?.isRunning && performance.now() < deadlineMs) {
      if (!this.game && this.faults.length + this.missing.length > 0) return false;
      const isDue = this.timers.size + this.frameCalls.size > 0;
      await (isDue && this.nowMs < LONGEST_START_MS ? this.playAFrame() : new Promise((go) => setTimeout(go, 5)));
      await this.finishTheLoading();
    }
    return Boolean(this.game?.isRunning);
  }

  /** @param {() => void} call */
  guarded(call) {
    try {
      call();
    } catch (error) {
      this.noteAFault(error);
    }
  }

  /** An error in a frame stops Phaser's loop for good. */
  get hasStopped() {
    return this.frameCalls.size === 0 && !this.game?.loop?.raf?.isSetTimeOut && this.faults.length > 0;
  }

  async playAFrame() {
    const renderer = this.game?.renderer;
    if (renderer && !this.hasAWindow && !Object.hasOwn(renderer, "render")) {
      Object.assign(renderer, { preRender() {}, render() {}, postRender() {} });
    }
    // Phaser's silent sound manager lacks these, which games use.
    const sound = this.game?.sound;
    if (sound && !this.hasAWindow && !sound.context) {
      sound.context = new this.window.AudioContext();
      sound.destination = sound.context.destination;
    }
    this.nowMs += FRAME_MS;
    for (const [id, timer] of this.timers.size > 0 ? [...this.timers] : []) {
      while (timer.dueMs <= this.nowMs && this.timers.has(id)) {
        if (timer.periodMs === undefined) this.timers.delete(id);
        else timer.dueMs += Math.max(timer.periodMs, SHORTEST_PERIOD_MS);
        this.guarded(() => timer.run());
      }
    }
    for (const [id, call] of [...this.frameCalls]) {
      if (this.frameCalls.delete(id)) this.guarded(() => call(this.nowMs));
    }
    for (let turn = 0; turn < PROMISES_A_FRAME; turn++) await null;
    if (this.loads > 0) await this.finishTheLoading();
  }
}
