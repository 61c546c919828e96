<gn description="every short form">
  <param name="n" value="3"/>
  <predicate id="W_{1,2}" description="the token is large">token.q > 1</predicate>
  <predicate id="Early">time ≤ 4</predicate>
  <predicate id="Both">Early ∧ ¬(token.q ≠ 2)</predicate>
  <transition id="start" from="queue, again" to="w1..w{n}" test="token.q > 0 // there is some work"/>
  <transition id="Z" moves="all">
    <matrix>
      r =
      |        | **done** | again   | p01..p02 |
      |--------|:--------:|---------|----------|
      <repeat var="i" from="1" to="n">
      | w{i}   | W_{1,2}  | `Both`  | (token.q \| {i}) == 1 || false |
      </repeat>
    </matrix>
    <capacities>
               done   again
      w1..w2   1      ∞
      w3       n      -
    </capacities>
  </transition>
  <transition id="Y"><matrix>
          │ out   lost
    ──────┼────────────
    p01   │ true  false
    p02   │ Early true
  </matrix></transition>
  <place ids="queue again w1..w{n}" description="on the way"/>
  <place ids="done p01..p02 out lost" char="token.q += 1 // it is counted"/>
  <generator id="g" host="queue" period="1" count="5"><char name="q" description="its size">2</char></generator>
</gn>
