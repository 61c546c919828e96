<gn>
  <place ids="l1..l3"/>
  <transition id="Z1" from="l1 l3" to="l2 l3" positionX="60"/>
  <layout>
    <repeat var="i" from="1" to="4"><position place="l{i}" positionX="100" positionY="48 * i"/></repeat>
    <position transition="Z1" positionY="0" sizeY="160"/>
    <route from="l3">100 144  130 144  130 180  40 180  40 144  60 144</route>
    <route to="l2">60 96  100 96</route>
  </layout>
</gn>
