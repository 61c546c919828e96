// OnlineGN's conventions. Its code defines this.globalObj, whose functions see tokens as plain objects.
var globalObj = {};
var tokenMover = {
  get tokens() { return onlinegn.allTokens(); },
  getTokensAtPlace: id => new Set(id in gn.places ? onlinegn.tokensAt(gn.places[id]) : []),
  addTokenToPlace(id, token) { if (id in gn.places) onlinegn.add(gn.places[id], token); },
  setTokensAtPlace(id, tokens) { if (id in gn.places) onlinegn.replace(gn.places[id], tokens); },
  hasMoves: () => onlinegn.hasMoves(),
};
for (const name of ["addTokenMove", "move", "reset", "placeChanges$", "dispose"])
  tokenMover[name] = () => { throw new Error(`tokenMover.${name} drives OnlineGN's animation, which gnet does not have`); };
var toastr = { success: console.log, info: console.log, warning: console.log, error: console.log };
var executeCustomFunction = (name, ...values) => globalObj[name]?.(...values);
const onlinegn = (() => {
  const records = new Map(), names = new Map(), arrivals = new Map();
  let turn = 0, hasBegun = false, hasEnded = false;
  let all = null; // Kept up only once the code has asked for it.
  const ids = new Map(), tokenOf = new Map(); // The ids that the code gave to its own tokens; the token of a plain one.
  let lastTested = null, areMovesOver = false;

  // The parts of a split token carry its name with the suffixes of their ids.
  function nameOf(id, known = names) {
    let root = id;
    while (!known.has(root) && root.includes("_")) root = root.slice(0, root.lastIndexOf("_"));
    return (known.get(root) ?? root) + id.slice(root.length);
  }

  // The handler of a proxy that has the values of a token's characteristics.
  class Values {
    constructor(token) { this.chars = token.chars; }
    get(plain, name) { return this.chars[name]?.value ?? (name in this.chars ? this.chars[name].value : plain[name]); }
    set(_, name, value) { this.chars[name] = value; return true; }
    has(_, name) { return name in this.chars; }
    deleteProperty(_, name) { return delete this.chars[name]; }
    ownKeys() { return Object.keys(this.chars); }
    getOwnPropertyDescriptor(_, name) {
      if (name in this.chars) return { value: this.chars[name].value, writable: true, enumerable: true, configurable: true };
    }
  }

  // `plain` is what the code sees, and `turn` orders the arrivals.
  function makeRecord(token, given) {
    const chars = new Proxy({}, new Values(token));
    const members = {
      get id() { return ids.size > 0 ? nameOf(token.id, ids) : token.id; },
      get name() { return nameOf(token.id); },
      set name(name) { names.set(token.id, name); },
      currentPositionsId: token.host?.id,
      get priority() { return token.priority; },
      set priority(priority) { token.priority = priority; },
      get chars() { return chars; },
      set chars(given) {
        const values = { ...given };
        for (const name of Object.keys(chars)) delete chars[name];
        Object.assign(chars, values);
      },
    };
    const plain = given ? Object.defineProperties(given, Object.getOwnPropertyDescriptors(members)) : members;
    const record = { plain, turn: undefined };
    tokenOf.set(plain, token);
    records.set(token, record);
    return record;
  }

  const recordOf = token => records.get(token) ?? makeRecord(token);
  const inOrderOfArrival = list => list.sort((a, b) => a.turn - b.turn).map(record => record.plain);
  const tokensAt = place => inOrderOfArrival(place.tokens.map(recordOf));

  function refuse(name) {
    throw new Error(`this.globalObj has no function '${name}'`);
  }
  const call = (name, argument) => typeof globalObj[name] === "function" ? globalObj[name](argument) : refuse(name);

  // A token that arrives unknown is a part of the one that was last tested, and has a copy of what the code set on it.
  function recordOfPart(token) {
    const record = makeRecord(token);
    for (const name in lastTested)
      if (!(name in record.plain)) record.plain[name] = JSON.parse(JSON.stringify([lastTested[name]]))[0];
    return record;
  }

  // The code's own object becomes the token, or the token that it already is moves.
  function add(place, given) {
    let token = tokenOf.get(given);
    if (token === undefined) {
      const { id, name, priority, chars } = given, values = { ...chars };
      makeRecord(token = gn.create(place, { priority: priority || 1 }), given).plain.chars = values;
      if (id !== undefined) ids.set(token.id, id);
      if (name !== undefined) given.name = name;
    } else if (token.host !== place) {
      token.host = place;
    }
    settle([records.get(token)], place.id);
  }

  function replace(place, tokens) {
    const wanted = new Set(tokens);
    for (const token of place.tokens.filter(token => !wanted.has(recordOf(token).plain))) {
      all?.delete(recordOf(token).plain);
      tokenOf.delete(recordOf(token).plain);
      records.delete(token);
      token.remove();
    }
    for (const given of wanted) add(place, given);
  }

  // What the function gives replaces the tokens of the place, unless that is nothing.
  function merge(place, name) {
    const result = call(name, tokensAt(place));
    if (result?.length > 0) replace(place, result);
  }

  function settle(newcomers, placeId) {
    for (let i = 0; i < newcomers.length; i++) {
      const record = newcomers[i];
      record.plain.currentPositionsId = placeId;
      record.turn = turn++;
      all?.delete(record.plain);
      all?.add(record.plain);
    }
  }

  return {
    tokensAt,
    add,
    replace,
    hasMoves: () => arrivals.size > 0 && !areMovesOver,
    allTokens: () => all ??= new Set(inOrderOfArrival([...records.values()].filter(record => record.turn >= 0))),
    start(stepDurationMS, namesById) {
      for (const id in namesById) names.set(id, namesById[id]);
    },
    test: (token, name) => !hasEnded && !!call(name, lastTested = recordOf(token).plain),
    arrive(token, charFunc, mergeFunction) {
      const place = token.host, batch = arrivals.get(place), record = records.get(token) ?? recordOfPart(token);
      if (batch) batch.newcomers.push(record);
      else arrivals.set(place, { place, newcomers: [record], charFunc, mergeFunction });
    },
    // Characteristic functions wait until every token has moved. The first step without a move is the last.
    endStep() {
      if (!hasBegun) {
        for (const place of Object.values(gn.places)) settle(place.tokens.map(recordOf), place.id);
        hasBegun = true;
      } else if (arrivals.size === 0) {
        hasEnded = true;
      }
      areMovesOver = true;
      arrivals.forEach(batch => settle(batch.newcomers, batch.place.id));
      arrivals.forEach(({ place, newcomers, charFunc, mergeFunction }) => {
        for (let i = 0; charFunc && i < newcomers.length; i++) call(charFunc, newcomers[i].plain);
        if (mergeFunction) merge(place, mergeFunction);
      });
      arrivals.clear();
      areMovesOver = false;
    },
  };
})();
