<!-- A queue in front of a few machines: the sub-net that factory.xml uses twice. It has no tokens of its own. -->
<gn name="workshop" clock="event">
  <param name="machines" value="1"/>
  <param name="duration" value="1"/>
  <param name="failures" value="0"/>

  <place id="queue"/>
  <place id="machine" capacity="machines" delay="duration" char="token.work += duration"/>
  <place ids="failed done"/>

  <transition id="start" from="queue" to="machine"/>
  <transition id="finish"><matrix>
            | failed                      | done
    machine | uniform(0, 1) &lt; failures | true
  </matrix></transition>
</gn>
