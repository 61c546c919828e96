<!-- The workers of Fig. 1 of Tchesmedjiev and Vassilev's paper. That net only fans out, so a transition is added that
     waits for all the workers and merges their tokens.

     In:   l_1, l_3, ..., l_{2n+1}, a token from each of the workers 0..n, with count and data: a vector or a number.
     Out:  l_{2n+3}, one token, with the data combined element by element with `op`: sum, product, min or max.

     A message is expected to take latency + count * per_element, and overruns that by the share `late`, which may be
     an expression such as uniform(0, 0.5). Each worker's first token goes into the first result, and so on. -->
<gn name="reduce" description="MPI_Reduce: the root gets the data of the workers 0..n, combined">
  <param name="n" value="3"/>
  <param name="op" type="string" value="sum"/>
  <param name="latency" value="2"/>
  <param name="per_element" value="0.5"/>
  <param name="late" type="string" value="0"/>

  <repeat var="i" from="0" to="n">
    <place id="l_{2*i+1}"/>
    <place id="l_{2*i+2}" capacity="1" char="token.partial = 1" activity="communicate" rank="{i}"
           estimate="cost" delay="(1 + ({late})) * cost(token)"/>
  </repeat>
  <place id="l_{2*n+3}" name="root" keep="true" merge="true" mergeKey="'partial' in token ? 1 : 0" mergeRule="combine"
         char="if (++arrived % (n + 1) == 0) token.delChar('partial')"/>

  <repeat var="i" from="0" to="n"><transition id="Z_{i+1}" from="l_{2*i+1}" to="l_{2*i+2}"/></repeat>
  <transition id="Z_{n+2}" type="all" to="l_{2*n+3}" test="true">
    <inputs><repeat var="i" from="0" to="n"><input ref="l_{2*i+2}"/></repeat></inputs>
  </transition>

  <functions>
    const operations = {sum: (a, b) => a + b, product: (a, b) => a * b, min: Math.min, max: Math.max};
    if (!(op in operations)) throw "op must be sum, product, min or max";
    let arrived = 0;

    function cost(token) { return latency + token.count * per_element; }

    function combine(result, part) {
      if (typeof result.data == "number") result.data = operations[op](result.data, part.data);
      else if (result.data.length != part.data.length) throw "the workers' data differ in length";
      else result.data = result.data.map((x, k) => operations[op](x, part.data[k]));
    }
  </functions>
</gn>
