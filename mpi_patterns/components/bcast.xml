<!-- Fig. 1 of Tchesmedjiev and Vassilev's paper, with every predicate of Z_0 true.

     In:   l_0, the master's token, with data, count and datatype.
     Out:  l_2, l_4, ..., l_{2n+2}, a copy for each of the workers 0..n, with its rank and the time it was received.

     A message is expected to take latency + count * per_element, and overruns that by the share `late`, which may be
     an expression such as uniform(0, 0.5). One broadcast ends before the next begins, so they arrive in order. -->
<gn name="bcast" description="MPI_Bcast: each of the workers 0..n gets a copy of the master's data">
  <param name="n" value="3"/>
  <param name="latency" value="2"/>
  <param name="per_element" value="0.5"/>
  <param name="late" type="string" value="0"/>

  <place id="l_0" name="master"/>
  <repeat var="i" from="0" to="n">
    <place id="l_{2*i+1}" char="under_way++" activity="communicate" rank="{i}"
           estimate="cost" delay="(1 + ({late})) * cost(token)"/>
    <place id="l_{2*i+2}" keep="true" char="under_way--; token.rank = {i}; token.received = time"/>
  </repeat>

  <transition id="Z_0" from="l_0" split="true" condition="under_way == 0" test="true">
    <outputs><repeat var="i" from="0" to="n"><output ref="l_{2*i+1}"/></repeat></outputs>
  </transition>
  <repeat var="i" from="0" to="n"><transition id="Z_{i+1}" from="l_{2*i+1}" to="l_{2*i+2}"/></repeat>

  <functions>
    let under_way = 0;
    function cost(token) { return latency + token.count * per_element; }
  </functions>
</gn>
