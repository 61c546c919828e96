<!-- MPI_Reduce: Fig. 1 of Tchesmedjiev and Vassilev's paper, for any n. `gnrun components reduce` prints its workers.

     The master's token splits into one for each of the workers 0..n, and worker i puts in its own values: i + 1 times
     the master's. The root gets them combined, element by element, with `op`: sum, product, min or max. -->
<gn name="reduce" clock="event">
  <param name="n" value="3"/>
  <param name="op" type="string" value="sum"/>
  <param name="latency" value="2"/>
  <param name="per_element" value="0.5"/>

  <place id="l_0" name="master"/>
  <repeat var="i" from="0" to="n">
    <place id="l_{2*i+1}" char="token.data = token.data.map(x => x * {i+1})"/>
  </repeat>
  <transition id="Z_0" from="l_0" split="true" test="true">
    <outputs><repeat var="i" from="0" to="n"><output ref="l_{2*i+1}"/></repeat></outputs>
  </transition>

  <include component="reduce" with="n={n}, op={op}, latency={latency}, per_element={per_element}">
    <repeat var="i" from="0" to="n"><join place="l_{2*i+1}" to="l_{2*i+1}"/></repeat>
  </include>

  <token id="message" host="l_0">
    <char name="data" type="vector">[1 2 3 4]</char>
    <char name="count">4</char>
    <char name="datatype" type="string">MPI_INT</char>
  </token>
</gn>
