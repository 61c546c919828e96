<!-- MPI_Send: Fig. 1 of Tchesmedjiev and Vassilev's paper, for any n. `gnrun components send` prints the net.

     Only the predicate of worker `dest` is true, so only that worker gets the message. -->
<gn name="send" clock="event">
  <param name="n" value="3"/>
  <param name="dest" value="0"/>
  <param name="latency" value="2"/>
  <param name="per_element" value="0.5"/>

  <include component="send" with="n={n}, latency={latency}, per_element={per_element}"/>

  <token id="message" host="l_0">
    <char name="data" type="vector">[1 2 3 4]</char>
    <char name="count">4</char>
    <char name="datatype" type="string">MPI_INT</char>
    <char name="dest">dest</char>
  </token>
</gn>
