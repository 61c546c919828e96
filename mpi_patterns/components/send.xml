<!-- Fig. 1 of Tchesmedjiev and Vassilev's paper. That makes every predicate of Z_0 true, as for a broadcast. A send has
     one destination, so here only the predicate of that worker is.

     In:   l_0, the master's token, with data, count, datatype, and a dest from 0 to n.
     Out:  l_{2*dest+2}, the same token, with its rank and the time it was received.

     A message is expected to take latency + count * per_element, and overruns that by the share `late`, which may be
     an expression such as uniform(0, 0.5). The messages to one worker go one at a time, so they arrive in order. -->
<gn name="send" description="MPI_Send: one of the workers 0..n gets the master's data">
  <param name="n" value="3"/>
  <param name="latency" value="2"/>
  <param name="per_element" value="0.5"/>
  <param name="late" type="string" value="0"/>

  <place id="l_0" name="master"/>
  <repeat var="i" from="0" to="n">
    <place id="l_{2*i+1}" capacity="1" activity="communicate" rank="{i}"
           estimate="cost" delay="(1 + ({late})) * cost(token)"/>
    <place id="l_{2*i+2}" keep="true" char="token.rank = {i}; token.received = time"/>
  </repeat>

  <transition id="Z_0" from="l_0">
    <outputs><repeat var="i" from="0" to="n"><output ref="l_{2*i+1}"/></repeat></outputs>
    <repeat var="i" from="0" to="n"><predicate input="l_0" output="l_{2*i+1}">token.dest == {i}</predicate></repeat>
  </transition>
  <repeat var="i" from="0" to="n"><transition id="Z_{i+1}" from="l_{2*i+1}" to="l_{2*i+2}"/></repeat>

  <functions>function cost(token) { return latency + token.count * per_element; }</functions>
</gn>
