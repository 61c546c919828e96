<?xml version="1.0" encoding="UTF-8"?>
<gn name="all" timeStep="0.5" passage="mu > 0" stop="time > 9" onStart="k = 1" onStep="k++" onEnd="print(k)">
  <transition id="Z" from="p" to="p" startTime="1" condition="k > 2" theta1="time + 1" theta2="2" passage="nu &lt; 1"
      degrees="how">
    <capacities per="period">1</capacities>
  </transition>
  <place id="p" merge="true" mergeKey="1" mergeRule="k++" delay="1" activity="compute" rank="0" estimate="3">
    <char name="own" history="inf">7</char>
  </place>
  <generator id="g" host="p" priority="2" entering="1" leaving="5" type="conditional" predicate="k > 1" count="3"/>
  <functions><![CDATA[var k;]]></functions>
</gn>
