<!-- Values that only full JavaScript has, which cross to the engine and back. -->
<gn name="classes" time="4">
  <places>
    <place id="a"/>
    <place id="b" keep="true" char="fill"/>
    <place id="c" keep="true" char="const {list} = token; list.push(...list)"/>
  </places>
  <transitions>
    <transition id="Z" split="true">
      <inputs><input ref="a"/></inputs>
      <outputs><output ref="b"/><output ref="c"/></outputs>
      <predicates default="const [first] = token.list; first > 0"/>
    </transition>
  </transitions>
  <tokens><token id="t" host="a"><char name="list" type="vector">[1 2]</char></token></tokens>
  <functions><![CDATA[
    class Box { constructor(size) { this.size = size; } }
    async function fill(token) {
      token.box = new Box(2n);
      token.seen = new Map([["a", new Set([1])]]);
      print(eval("(n => { class A { #x = n; get x() { return this.#x; } } return new A().x; })(token.list.length)"));
      print(new Function("a", "for (const [k, v] of [[1, a]]) return k + v")(2));
      await null;
      try { token.split("copy").box.size++; } catch (error) { print("caught"); }
      print(JSON.stringify(token.list), /b+/.exec("abbc")[0], Object.keys(gn.places));
    }
  ]]></functions>
</gn>
