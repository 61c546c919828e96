<!-- A net as a paper gives it: in words, with some of its code. -->
<gn name="tanks" description="Residue from a distillation unit is blended into fuel oil." time="20">
  <param name="batch" value="10"/>
  <place id="l1"/>
  <place ids="l2..l4" char="residue, quantity drawn off"/>
  <place id="l5" capacity="2" priority="1" merge="true" char="residue, current quantity in the reservoir"/>
  <place id="l6" description="Stands for the store of bitumen." delay="2 * batch"/>
  <place ids="l7..l9"/>

  <predicate id="W52" description="there is a request for residue from l2">token.q > batch</predicate>
  <predicate id="W53" description="the price of bitumen is above 5% of its cost"/>

  <transition id="Z1" description="The distillation unit." split="true">
    <matrix>
         | l2    | l3    | l4          | l5
      l1 | false | false | false       | true
      l5 | W52   | W53   | !W52 &amp;&amp; W53 | true
    </matrix>
  </transition>
  <transition id="Z2" priority="3" type="or(l2, l7)">
    <matrix>
         | l6                   | l7
      l2 | false                | true
      l7 | the reservoir is full | token.q &lt; 100
    </matrix>
    <capacities>0 1 2 inf</capacities>
  </transition>
  <transition id="Z3" from="l3 l4 l6 l9" to="l8 l9" test="the blend meets the standard"/>

  <generator id="α" host="l1" period="2" count="10"><char name="q" description="quantity of residue">442.81</char></generator>
  <token id="β_1" host="l5" priority="2" description="The reservoir."><char name="q">0</char></token>
  <token id="β_2" host="l5" entering="3"/>
</gn>
