<!-- An application made of the paper's components: square roots by Newton's method.

     In each round the master broadcasts its estimates, each of the workers 0..n improves its share of them, and a
     reduction puts the shares together. Job j finds the roots of 8j + 1 to 8j + 8.

     With jobs=1 nothing overlaps, and mu is 0. With more, one job is on the network while another is computed. pi comes
     from the messages that are late, by up to the share `jitter`. -->
<gn name="application" clock="event">
  <param name="n" value="3"/>
  <param name="jobs" value="2"/>
  <param name="rounds" value="8"/>
  <param name="work" value="5"/>
  <param name="jitter" value="0.25"/>

  <include component="bcast" prefix="scatter." with="n={n}, late={jitter} * Math.random()"/>
  <repeat var="i" from="0" to="n">
    <place id="worker_{i}" capacity="1" activity="compute" rank="{i}" char="improve" delay="work * token.count / (n + 1)"/>
    <transition id="start_{i}" from="scatter.l_{2*i+2}" to="worker_{i}"/>
    <transition id="finish_{i}" from="worker_{i}" to="gather.l_{2*i+1}"/>
  </repeat>
  <include component="reduce" prefix="gather." with="n={n}, late={jitter} * Math.random()"/>

  <place id="jobs"/>
  <place id="roots" keep="true"/>
  <transition id="repeat">
    <matrix>
                          | scatter.l_0             | roots
      jobs                | true                    | false
      gather.l_{2*n+3}    | token.round &lt; rounds | true
    </matrix>
  </transition>

  <repeat var="j" from="0" to="jobs - 1">
    <token id="job_{j}" host="jobs">
      <char name="data" type="vector">[nx 8 1]</char>
      <char name="count">8</char>
      <char name="first">8 * j + 1</char>
      <char name="round">0</char>
    </token>
  </repeat>

  <functions>
    // Outside its share a worker gives zeros, so that the sum has each estimate once.
    function improve(token) {
      token.data = token.data.map((x, k) => k % (n + 1) == token.rank ? (x + (token.first + k) / x) / 2 : 0);
      token.round++;
    }
  </functions>
</gn>
