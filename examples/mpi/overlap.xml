<!-- How much communication is hidden behind computation? Fig. 2 of Tchesmedjiev and Vassilev's paper, for any n.

     Z_0 sends a token to each of the workers 0..n. A worker spends tyh on starting a message; then its token splits
     into a computation of tx and a transfer of tyc, which run side by side. The last transition waits for them all
     and merges them into one token, which takes its degrees from the times for which they were really held.

     mu is the share of communication that was hidden, nu the share that was exposed, and pi the share that the delays
     leave undecided. Try tx=3 for too little to hide behind, and delay_comm=0.5 for a network that runs 50% late. -->
<gn name="overlap" clock="event">
  <param name="n" value="3"/>
  <param name="tx" value="10"/>
  <param name="tyh" value="2"/>
  <param name="tyc" value="8"/>
  <param name="delay_comp" value="0"/>
  <param name="delay_comm" value="0"/>

  <place id="l_0"/>
  <transition id="Z_0" from="l_0" split="true" test="true">
    <outputs><repeat var="i" from="0" to="n"><output ref="l_{3*i+1}"/></repeat></outputs>
  </transition>

  <repeat var="i" from="0" to="n">
    <place id="l_{3*i+1}" name="overhead" activity="communicate" rank="{i}"
           estimate="tyh" delay="ifs.delayedTime(tyh, delay_comm)"/>
    <place id="l_{3*i+2}" name="computation" activity="compute" rank="{i}"
           estimate="tx" delay="ifs.delayedTime(tx, delay_comp)"/>
    <place id="l_{3*i+3}" name="transfer" activity="communicate" rank="{i}"
           estimate="tyc" delay="ifs.delayedTime(tyc, delay_comm)"/>
    <transition id="Z_{i+1}" from="l_{3*i+1}" to="l_{3*i+2} l_{3*i+3}" split="true"/>
  </repeat>

  <place id="l_{3*n+4}" name="degrees" merge="true" keep="true" char="measure"/>
  <transition id="Z_{n+2}" to="l_{3*n+4}" type="all" test="true">
    <inputs><repeat var="i" from="0" to="n"><input ref="l_{3*i+2}"/><input ref="l_{3*i+3}"/></repeat></inputs>
  </transition>

  <token id="job" host="l_0"/>

  <functions><![CDATA[
    function measure(token) {
      const measured = gn.overlap;
      token.mu = measured.mu;
      token.nu = measured.nu;
      token.pi = measured.pi;
    }
  ]]></functions>
</gn>
