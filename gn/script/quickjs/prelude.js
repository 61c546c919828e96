// Runs before a model's code. `common` has the methods of all the net's objects, and `placeMethods` those of places;
// the last eight are builtins. The result is the functions that C calls, in the order of js_helper.
(common, placeMethods, net, fusedNames, tokenAt, tokenCount, random, textOf, numberOf, operate, changed, unwatched) => {
  "use strict";
  const { defineProperty, getPrototypeOf, getOwnPropertyDescriptor } = Object;
  const define = (owner, name, value) => defineProperty(owner, name, { value, writable: true, configurable: true });
  const refuse = (owner, name, message) => defineProperty(owner, name, {
    get() { throw new TypeError(message); },
    set(value) { if (typeof this === "object") define(this, name, value); },
    configurable: true,
  });

  // Equal seeds must give equal runs, so nothing may depend on the clock or on when memory is collected.
  define(Math, "random", random);
  refuse(getPrototypeOf(globalThis), "Date", "'Date' would make runs unrepeatable; the model's clock is 'time'");
  delete globalThis.Atomics;
  delete globalThis.SharedArrayBuffer;
  // A token's object may be made anew each time that it is needed, unless something holds on to it.
  define(globalThis, "WeakMap", class WeakMap extends Map {});
  define(globalThis, "WeakSet", class WeakSet extends Set {});

  for (const name of ["info", "warn", "error", "debug"]) define(console, name, console.log);
  for (const name of ["toString", "toJSON"]) define(common, name, function () { return textOf(this); });

  // An object that is used as a number goes to numberOf, which ends the run. So does adding one that has no useful text.
  const isObject = value => Object(value) === value;
  define(common, Symbol.toPrimitive, function (hint) {
    const isCharacteristic = hint === "default" && "history" in this && !("chars" in this) && "value" in this;
    return hint === "number" || isCharacteristic ? numberOf(this) : textOf(this);
  });
  define(Object.prototype, Symbol.toPrimitive, function (hint) {
    const value = hint === "string" ? this : this.valueOf();
    if (!isObject(value)) return value;
    return hint === "number" || (hint === "default" && typeof this === "function") ? numberOf(this) : this.toString();
  });
  for (const test of [isNaN, isFinite]) define(globalThis, test.name, value => test(isObject(value) ? "" + value : value));
  const { sort } = Array.prototype;
  define(Array.prototype, "sort", function (compare) {
    sort.call(this, compare);
    if (compare === undefined && this.every?.(x => typeof x === "number") && this.some((x, i) => this[i - 1] > x))
      throw new TypeError("'sort()' orders numbers as text, 10 before 9; write 'sort((a, b) => a - b)'");
    return this;
  });

  define(common, "then", undefined);
  refuse(Number.prototype, "value", "cannot read 'value' of a number");
  refuse(String.prototype, "value", "cannot read 'value' of text");

  // See idioms.c.
  for (const name of new Set(fusedNames.split(" "))) {
    defineProperty(Object.prototype, name + "$chars", {
      get() { return this.chars[name].value; },
      set(value) { this.chars[name].value = value; },
    });
  }
  const tokensOfNet = new Proxy({}, { get: (_, id) => tokenAt(net, id) });
  const byPosition = {
    get: ({ place }, key) => key === "length" ? tokenCount(place) : key >= 0 ? tokenAt(place, key) : place.tokens[key],
  };
  defineProperty(Object.prototype, "tokens$", { get() { return this.tokens; } });
  defineProperty(placeMethods, "tokens$", { get() { return new Proxy({ place: this }, byPosition); } });
  define(gn, "tokens$", tokensOfNet);

  // See operators.c.
  const isSlip = (a, b) => typeof a === "number" ? isObject(b) : typeof b === "number" && isObject(a);
  const checked = {
    "+": (a, b) => typeof a === typeof b || !isSlip(a, b) ? a + b : +a + +b,
    "==": (a, b) => typeof a === typeof b || !isSlip(a, b) ? a == b : +a == +b,
    "!=": (a, b) => typeof a === typeof b || !isSlip(a, b) ? a != b : +a != +b,
    "^": (a, b, operator) => typeof a === "number" && typeof b === "number" && (a % 1 || b % 1) ? operate(a, b, operator, 0) : a ^ b,
  };
  const timed = {};
  for (const [symbol, plain] of Object.entries({
    "-": (a, b) => a - b, "*": (a, b) => a * b, "/": (a, b) => a / b, "%": (a, b) => a % b, "<": (a, b) => a < b, "<=": (a, b) => a <= b,
    ">": (a, b) => a > b, ">=": (a, b) => a >= b, "===": (a, b) => a === b, "!==": (a, b) => a !== b, ...checked,
  }))
    timed[symbol] = (a, b, operator, side) => typeof a === "number" && typeof b === "number" ? operate(a, b, operator, side) : plain(a, b);
  define(globalThis, "checked$", checked);
  define(globalThis, "timed$", timed);

  // See rest.c.
  function watch(record, name) {
    const field = getOwnPropertyDescriptor(record, name);
    if (!field?.writable || !field.configurable) return field?.get?.isWatch;
    let { value } = field;
    const get = () => value;
    defineProperty(record, name, { get, set(next) { if (next !== value) changed(); value = next; } });
    return get.isWatch = true;
  }
  const watcher = {
    get({ record }, name) {
      if (!watch(record, name)) return unwatched(), record[name];
      const value = record[name];
      return isObject(value) && typeof value !== "function" ? watcherOf(value) : value;
    },
    has: ({ record }, name) => (unwatched(), name in record),
  };
  const watcherOf = record => getPrototypeOf(record) === common || isList(record) ? (unwatched(), record) : new Proxy({ record }, watcher);

  const isList = value => Array.isArray(value) || value instanceof Map || value instanceof Set || ArrayBuffer.isView(value);
  const isAtomic = value => typeof value !== "object" || value instanceof RegExp || value instanceof Error;
  const shapeOf = value => typeof value === "function" ? 2 : isAtomic(value) ? String(value) : isList(value) ? 0 : 1;

  function copyOf(value, depth = 0) {
    if (value === null || isAtomic(value) || getPrototypeOf(value) === common) return value;
    if (depth > 64) throw new RangeError("a value that contains itself, or is nested more than 64 deep, cannot be copied");
    const copyPart = part => copyOf(part, depth + 1);
    if (Array.isArray(value)) return value.map(copyPart);
    if (value instanceof DataView) return new DataView(value.buffer.slice(), value.byteOffset, value.byteLength);
    if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) return value.slice();
    const Collection = [Map, Set].find(type => value instanceof type);
    const copy = Object.setPrototypeOf(Collection ? new Collection(Array.from(value, copyPart)) : {}, getPrototypeOf(value));
    for (const name of Reflect.ownKeys(value)) {
      const field = getOwnPropertyDescriptor(value, name);
      if (field.get?.isWatch) defineProperty(copy, name, { value: copyPart(field.get()), writable: true, configurable: true, enumerable: field.enumerable });
      else defineProperty(copy, name, "value" in field ? { ...field, value: copyPart(field.value) } : field);
    }
    return copy;
  }

  return [shapeOf, value => Array.from(value), copyOf, Error, watcherOf];
}
