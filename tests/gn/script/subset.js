// Exercises the compiled subset. subset.expected is what Node.js prints for it: node subset.js > subset.expected
function text(value) {
    if (Array.isArray(value)) return "[" + value.map(text).join(",") + "]";
    if (typeof value == "string") return '"' + value + '"';
    return value === 0 && 1 / value < 0 ? "-0" : String(value);
}
function show(topic, values) { console.log(topic + ": " + text(values)); }

// Every operator on every pair of samples. Variables keep the compiler from folding them.
const samples = [0, -0, 1, -1, 2.5, -7, 8, 2 ** 32 + 5, NaN, Infinity, "", "3", " 0x1f ", "b", true, null, undefined];
const operators = {
    add: (a, b) => a + b, subtract: (a, b) => a - b, multiply: (a, b) => a * b, divide: (a, b) => a / b,
    remainder: (a, b) => a % b, power: (a, b) => Math.fround(a ** b), and: (a, b) => a & b, or: (a, b) => a | b,
    xor: (a, b) => ~~a ^ ~~b, left: (a, b) => a << b, right: (a, b) => a >> b, unsigned: (a, b) => a >>> b,
    order: (a, b) => "" + +(a < b) + +(a <= b) + +(a > b) + +(a >= b),
    equality: (a, b) => "" + +(a == b) + +(a != b) + +(a === b) + +(a !== b),
    branch: (a, b) => (a < b ? 1 : 0) + (!(a >= b) ? 2 : 0) + (a == b || a > b ? 4 : 0) + (a !== b && !a ? 8 : 0),
    logic: (a, b) => [a && b, a || b, a ?? b],
};
function digest(words) {
    let hash = 0;
    for (const c of words) hash = (Math.imul(hash, 31) + c.charCodeAt(0)) | 0;
    return hash;
}
for (const name in operators) show(name, samples.map(a => digest(text(samples.map(b => operators[name](a, b)))) % 1000));
for (const a of samples) show("one operand", [-a, +a, !a, ~a, typeof a, a % 2, a % 3, 3 * a, 1 < a, 2 + a, a == null, a === "3"]);
show("folded", [1 + 2 * 3, 2 ** 3 ** 2, -7 % 2, "a" + 1 + 2, 1 + 2 + "a", 1 / 0, 0.1 + 0.2, 1e21, 1e-7, 0b101, 0o17, .5, void 0]);

(function assignments() {
    let x = 1, s = "5", list = [1, 2, 3], record = { n: 1 }, i = 0;
    show("order of evaluation", [x + (x = 5), x++ + x, x-- - --x, (x += (x = 2)), x, s++, s, ++list[0], list[1]--, list]);
    list[i++] = i++;
    list[i] = (i = 0);
    x = [x];
    s = 0 || s;
    record.n += 2; record["n"] **= 2; record.m ??= 4; record.m ||= 5; record.m &&= 6; i <<= 2; i |= 9; i %= 5;
    show("assignment", [list, x, s, record.n, record.m, i, (i++, 2), delete record.m, "m" in record, 1 in list]);
})();

(function scopes() {
    const before = [hoisted, early()];
    var hoisted = 1;
    function early() { return "early"; }
    let shadowed = 1;
    { let shadowed = 2; var leaked = shadowed; }
    const makers = [], shared = [];
    for (let i = 0; i < 3; i++) makers.push(() => i);
    for (var j = 0; j < 3; j++) shared.push(function () { return j; });
    for (const k of [7, 8]) makers.push(() => () => k);
    function counter(step = 2, start = step * 10) { return () => (start += step); }
    const a = counter(), b = counter(1, 0);
    const factorial = function self(n) { return n < 2 ? 1 : n * self(n - 1); };
    let fresh = [];
    for (let n = 0; n < 2; n++) { let unset; fresh.push(unset); unset = n; }
    show("scopes", [before, shadowed, leaked, makers.slice(0, 3).map(f => f()), makers[4]()(), shared.map(f => f())]);
    show("closures", [a(), a(), b(), factorial(10), fresh, typeof counter, typeof Math, typeof Math.abs]);
})();

(function control() {
    const seen = []
    outer: for (let i = 0; i < 4; i++) {
        for (let j = 0; ; j++) {
            if (j > i) continue outer
            if (i == 3) break outer
            if (j == 1) continue
            seen.push(`${i}${j}`)
        }
    }
    let n = 0
    do n += 2; while (n < 5)
    while (n--) if (n < 3) break
    block: { if (n) break block; n = 100 }
    function kind(value) {
        let out = ""
        switch (value) {
        case 1: out += "one"
        case "2": out += "two"; break
        default: out += "other"
        case 3: out += "three"
        }
        return out
    }
    function nothing() {
        return
        5
    }
    let p = 1, q = 2
    p
    ++q
    show("control", [seen, n, [1, 2, "2", 3].map(kind), nothing(), p, q])
})();

(function records() {
    const key = "k", record = { b: 1, 10: 2, "a b": 3, [key + 1]: 4, 2: 5, key, twice(x) { return 2 * x; } }, names = [];
    delete record.b;
    record.b = 6;
    for (var name in record) names.push(name);
    for (const index in ["x", "y"]) names.push(index);
    const nested = { chars: { x: { value: 1 } }, tokens: [4, 5] };
    nested.chars.x.value += 1;
    show("records", [names, record.twice(4), record.missing, record.hasOwnProperty("key"), record[10], "" + record]);
    show("Object", [Object.keys({ z: 1, y: 2 }), Object.values({ z: 1 }), Object.entries(Object.assign({}, { a: 1 }, { b: 2 }))]);
    show("lookalikes", [nested.chars.x.value, nested.tokens.length, nested.tokens[1]]);
})();

(function vectors() {
    const v = [3, 1, 2];
    show("change", [v.push(9, 10), v.pop(), v.shift(), v.unshift(7, 8), v.splice(1, 2, "a"), v.slice(), v.reverse().join("-")]);
    v[5] = 1;
    show("grow", [v.length, v[4], v[9], v["0"], (v.length = 2), v, new Array(3).fill(0), Array(1, 2), [].pop()]);
    const w = [5, 1, 10, 1, NaN];
    show("search", [w.indexOf(1), w.indexOf(1, 2), w.lastIndexOf(1), w.lastIndexOf(1, -3), w.includes(NaN), w.indexOf(NaN), w.at(-2)]);
    show("copy", [w.slice(1, -1), w.slice(-2), w.concat([1, [2]], 3), [1, [2, [3]]].flat(), [1, null, [2, 3]].join(), w.splice(3)]);
    show("visit", [w.map((x, i) => x * i), w.filter(x => x > 2), w.some(x => x > 9), w.every(x => x > 1), [].every(x => x)]);
    show("find", [w.find(x => x > 5), w.findIndex(x => x > 50), w.reduce((a, b) => a + b), w.reduce((a, b) => a + b, "")]);
    show("sort", [w.map(String).sort(), w.slice().sort((a, b) => b - a), ["bb", "c", "aa", "d"].sort((a, b) => a.length - b.length)]);
    show("from", [Array.from("ab"), Array.from({ length: 3 }, (_, i) => i * i), ["1", "2"].map(Number), [1.5].map(Math.floor)]);
})();

(function strings() {
    const s = "Hello, мрежа!";
    show("pick", [s.length, s[7], s[40], s.charAt(8), s.charCodeAt(7), s.at(-1), s.slice(7, -1), s.substring(9, 3), s.substr(-3, 2)]);
    show("search", [s.indexOf("ж"), s.indexOf("l", 3), s.lastIndexOf("l"), s.includes("x"), s.startsWith("He"), s.endsWith("а", 12)]);
    show("make", [s.toUpperCase(), s.toLowerCase(), " a b\t".trim(), " a ".trimStart(), " a ".trimEnd(), "ab".repeat(2), "a".concat(1, 2)]);
    show("pad", ["5".padStart(3, "0"), "5".padEnd(4, "жa"), "abc".padStart(2), "x".padStart(2)]);
    show("split", ["a,b,,c".split(","), "аб".split(""), "a b c".split(" ", 2), "".split(","), "ab".split()]);
    show("replace", ["a-b-c".replace("-", "+"), "a-b-c".replaceAll("-", "[$&$$]"), "ab".replaceAll("", ".")]);
    show("escapes", ['\x41\u0042\u{43}\'\\', `a${1 + 1}b${`c${{ d: 4 }.d}`}`, String.fromCharCode(1078), "a" < "B", "\n".length]);
})();

(function numbers() {
    show("parse", [parseInt("12px"), parseInt("-0x1A"), parseInt("z", 36), parseInt("x"), parseFloat("1.5e3x"), parseFloat("inf")]);
    show("convert", [Number("1e3"), Number("1 2"), Number(), String(null), Boolean("0"), isNaN("x"), Number.isNaN("x"), isFinite("1")]);
    show("test", [Number.isInteger(2), Number.isInteger("2"), Number.isSafeInteger(2 ** 53), (255).toString(16), (-5).toString(2)]);
    for (const x of [0, 0.5, 2.5, -1.005, 0.125, 99.995, 1234.5678, 25, 1e-7, 1e21])
        show("format", [x.toFixed(), x.toFixed(2), x.toPrecision(1), x.toPrecision(4), x.toExponential(), x.toExponential(1)]);
    show("round", [2.5, -2.5, -0.2, 0.49999999999999994].map(x => [Math.round(x), Math.floor(x), Math.ceil(x), Math.trunc(x), Math.sign(x)]));
    show("Math", [Math.min(), Math.max(1, "7", 3), Math.min(1, NaN), Math.min(0, -0), Math.hypot(3, 4), Math.sqrt("9"), Math.pow(1, NaN), Math.PI]);
})();

for (const x of [0, 6, 7, -6, -7, 2.5, 2 ** 53 + 2, "6"]) show("parity", [x % 2 == 0, x % 4 === 3, 1 == x % 2, x % 2 == -1, x / 4]);

// Long texts share their bytes, and arrays grow at both ends. Random work on a few of each must leave the others alone.
(function sharing() {
    let seed = 1, digest = 0;
    const draw = below => (seed = seed * 48271 % 2147483647) % below;
    const note = number => digest = (digest * 31 + number + 1) % 1000003;
    const noteText = text => { for (const c of text) note(c.charCodeAt(0)); };

    const texts = ["ab ".repeat(100), "жу".repeat(100), "", " 12".padEnd(300)], names = {};
    for (let turn = 0; turn < 600; turn++) {
        const to = draw(4), text = texts[draw(3) ? to : draw(4)], at = draw(text.length + 1);
        switch (draw(12)) {
        case 0: texts[to] = `${text}${turn}é`; break;
        case 1: texts[to] = text.slice(draw(9)); break;
        case 2: texts[to] = text.slice(0, text.length - draw(9)); break;
        case 3: texts[to] = text.length < 400 ? text + text : text.substring(at); break;
        case 4: names[text] = turn; break;
        case 5: note(text.indexOf("é", at) + text.lastIndexOf("у", at) + text.trim().length + (text < texts[to])); break;
        case 6: noteText(text.substr(at, 3) + text.charAt(at >> 1) + text.at(-2)); break;
        default: texts[to] = text + (draw(2) ? turn : "у ");
        }
    }
    const last = texts.concat(Object.keys(names).filter(name => name.length > 20).slice(-3));
    last.forEach(noteText);
    show("texts", [digest, last.map(text => text.length)]);

    const items = [];
    for (let turn = 0; turn < 600; turn++) {
        const kind = draw(turn % 200 < 130 ? 7 : 3);
        if (kind < 2) note((kind ? items.pop() : items.shift()) ?? 0);
        else if (kind == 2) items.splice(draw(items.length + 1), draw(4)).forEach(note);
        else if (kind == 3) items.splice(draw(items.length + 1), draw(2), turn, 1, 2, 3, 4).forEach(note);
        else if (kind == 4) items[items.length] = turn;
        else note(kind == 5 ? items.push(turn) : items.unshift(turn, 7));
    }
    items.forEach(note);
    show("ends", [digest, items.length]);
})();
