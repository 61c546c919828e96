<!-- MPI_Recv: Fig. 1 of Tchesmedjiev and Vassilev's paper, for any n. `gnrun components recv` prints the net.

     The workers 0..n ask for the data at time 0, before it exists. The predicates of Z_0 are false, so the receive
     blocks. They turn true when the master has produced the data, in the added transition at time `ready`. -->
<gn name="recv" clock="event">
  <param name="n" value="3"/>
  <param name="ready" value="10"/>
  <param name="latency" value="2"/>
  <param name="per_element" value="0.5"/>

  <include component="recv" with="n={n}, latency={latency}, per_element={per_element}"/>

  <place id="producing" delay="ready"/>
  <place id="produced" char="gn.tokens.message.data = [1, 2, 3, 4]"/>
  <transition id="produce" from="producing" to="produced"/>

  <token id="message" host="l_0">
    <char name="data" type="vector">[]</char>
    <char name="count">4</char>
    <char name="datatype" type="string">MPI_INT</char>
  </token>
  <token id="work" host="producing"/>
</gn>
