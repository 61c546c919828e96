<!-- A hierarchical model: the same workshop, from workshop.xml, stands in place of a place and of a transition.

     Every part is machined in the first. The second is the inspection: a token comes back
     from a sub-net with the place that it left by in `exit`, and the transition's predicates route it by that. -->
<gn name="factory" clock="event">
  <param name="parts" value="1000"/>

  <place id="stock"/>
  <place id="machining" subnet="workshop.xml" with="machines=2, duration=3"/>
  <place ids="sold scrapped finished"/>

  <transition id="issue" from="stock" to="machining"/>
  <transition id="carry" from="machining" to="finished"/>
  <transition id="inspection" subnet="workshop.xml" with="duration=1, failures=0.1"><matrix>
             | sold                 | scrapped
    finished | token.exit == "done" | token.exit == "failed"
  </matrix></transition>

  <generator id="part" host="stock" interval="2" count="parts"><char name="work">0</char></generator>
</gn>
