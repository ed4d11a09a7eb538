// The keyboard and the mouse, as events in the game's page.

/** By our name: the event's `keyCode`, `key` and `code`, and Phaser's name. */
const NAMED_KEYS = new Map([
  ["Left", [37, "ArrowLeft", "ArrowLeft", "LEFT"]],
  ["Up", [38, "ArrowUp", "ArrowUp", "UP"]],
  ["Right", [39, "ArrowRight", "ArrowRight", "RIGHT"]],
  ["Down", [40, "ArrowDown", "ArrowDown", "DOWN"]],
  ["Space", [32, " ", "Space", "SPACE"]],
  ["Enter", [13, "Enter", "Enter", "ENTER"]],
  ["Escape", [27, "Escape", "Escape", "ESC"]],
  ["Tab", [9, "Tab", "Tab", "TAB"]],
  ["Backspace", [8, "Backspace", "Backspace", "BACKSPACE"]],
  ["Shift", [16, "Shift", "ShiftLeft", "SHIFT"]],
  ["Ctrl", [17, "Control", "ControlLeft", "CTRL"]],
  ["Alt", [18, "Alt", "AltLeft", "ALT"]],
]);
for (const letter of "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789") {
  const code = (letter < "A" ? "Digit" : "Key") + letter;
  NAMED_KEYS.set(letter, [letter.charCodeAt(0), letter.toLowerCase(), code, letter]);
}
/** For a game that listens to every key, and so names none. */
const USUAL_KEYS = ["Left", "Right", "Up", "Down", "Space", "A", "D", "W", "S", "Z", "X", "Shift"];

/**
 * @param {number} keyCode
 * @returns {string}
 */
export function controlOf(keyCode) {
  return `key:${[...NAMED_KEYS].find(([, [own]]) => own === keyCode)?.[0] ?? keyCode}`;
}

/**
 * The keys that the running scenes have added or listen for.
 * @param {any} game
 * @returns {{name: string}[]}
 */
export function controlsIn(game) {
  const running = game.scene.scenes.filter((/** @type {any} */ scene) => scene.sys.isActive());
  const keyboards = running.map((/** @type {any} */ scene) => scene.input?.keyboard).filter(Boolean);
  const events = keyboards.flatMap((/** @type {any} */ keyboard) => keyboard.eventNames());
  const named = [...NAMED_KEYS].filter(([, [keyCode, , , word]]) => {
    const isAdded = keyboards.some((/** @type {any} */ keyboard) => keyboard.keys[keyCode]);
    return isAdded || events.includes(`keydown-${word}`) || events.includes(`keydown_${word}`);
  });
  const names = named.map(([name]) => name);
  const hearsAny = names.length < 3 || events.includes("keydown");
  return [...new Set([...names, ...(hearsAny ? USUAL_KEYS : [])])].map((name) => ({ name: `key:${name}` }));
}

export class Inputs {
  /** @param {import("./stage.js").Stage} stage */
  constructor(stage) {
    this.stage = stage;
    /** @type {string[]} */
    this.held = [];
    /** @type {Map<number, any>} By `keyCode`, the fields of each key that is down. */
    this.down = new Map();
  }

  /**
   * @param {string} type
   * @param {any} fields
   */
  give(type, fields) {
    const { window: page, game, nowMs } = this.stage;
    if (type === "keydown") this.down.set(fields.keyCode, fields);
    if (type === "keyup") this.down.delete(fields.keyCode);
    const isAKey = type.startsWith("key");
    const all = { bubbles: true, cancelable: true, view: page, shiftKey: this.down.has(16), which: fields.keyCode, ...fields };
    const event = new page[isAKey ? "KeyboardEvent" : "MouseEvent"](type, all);
    Object.defineProperty(event, "timeStamp", { value: nowMs });
    const target = isAKey ? game?.canvas : page.document.elementFromPoint(fields.clientX, fields.clientY);
    (target?.isConnected ? target : page.document).dispatchEvent(event);
  }

  /**
   * @param {string} control
   * @param {boolean} isDown
   */
  press(control, isDown) {
    const [kind, name] = control.split(":");
    if (kind === "click") {
      const { canvas } = this.stage.game;
      const [x, y] = name.split(",").map(Number);
      const { left, top, width, height } = canvas.getBoundingClientRect();
      const at = { clientX: left + (x * width) / canvas.width, clientY: top + (y * height) / canvas.height };
      for (const type of isDown ? ["mousemove", "mousedown"] : ["mouseup", "click"]) {
        this.give(type, { ...at, buttons: Number(type === "mousedown") });
      }
      return;
    }
    const known = [...NAMED_KEYS].find(([own]) => kind === "key" && own.toLowerCase() === name.toLowerCase());
    if (!known) throw new RangeError(`a page has no ${control}`);
    const [keyCode, key, code] = known[1];
    this.give(isDown ? "keydown" : "keyup", { keyCode, key, code });
  }

  /** @param {{events?: string[], release?: string[], keys: string[]}} step */
  hold({ events = [], release = [], keys }) {
    for (const text of events) this.give(.../** @type {[string, any]} */ (JSON.parse(text)));
    for (const control of [...release, ...this.held.filter((own) => !keys.includes(own))]) this.press(control, false);
    for (const control of keys.filter((own) => !this.held.includes(own))) this.press(control, true);
    this.held = keys;
  }

  releaseEverything() {
    this.hold({ keys: [] });
    for (const fields of [...this.down.values()]) this.give("keyup", fields);
  }
}
