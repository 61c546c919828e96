<!-- MPI_Bcast: Fig. 1 of Tchesmedjiev and Vassilev's paper, for any n. `gnrun components bcast` prints the net.

     The master's token carries data, count and datatype. Every predicate of Z_0 is true, so it splits into a message
     for each of the workers 0..n, and each worker ends with a copy of its own. -->
<gn name="bcast" clock="event">
  <param name="n" value="3"/>
  <param name="latency" value="2"/>
  <param name="per_element" value="0.5"/>

  <include component="bcast" with="n={n}, latency={latency}, per_element={per_element}"/>

  <token id="message" host="l_0">
    <char name="data" type="vector">[1 2 3 4]</char>
    <char name="count">4</char>
    <char name="datatype" type="string">MPI_INT</char>
  </token>
</gn>
