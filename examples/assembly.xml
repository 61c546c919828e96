<!-- Fork and join in a bicycle workshop. Times are hours.

     An order splits into a frame and wheels, which are made side by side and overtake those of other orders. They
     merge on the bench, and a van takes the finished bicycles away. A bicycle takes as long as its slower part: for
     random times with means 3 and 2, that is 3 + 2 - (3 * 2) / (3 + 2) = 3.8 on average. See `mean_lead_time`. -->
<gn name="assembly" clock="event" charOnEntry="true">
  <param name="orders" value="20000"/>

  <place id="desk" char="takeOrder"/>
  <place id="frame" delay="exponential(1 / 3)"/>
  <place id="wheels" delay="exponential(1 / 2)"/>
  <!-- Only parts with equal keys merge. -->
  <place id="bench" merge="true" mergeKey="token.order" mergeRule="fit"/>
  <place id="store" char="book"/>
  <place id="road" delay="8"/>
  <place id="delivered"/>

  <!-- With `split`, a token goes to every output that passes, not only the first. -->
  <transition id="fork" from="desk" to="frame wheels" split="true"/>
  <transition id="collect" from="frame wheels" to="bench"/>
  <transition id="join" from="bench" to="store" test="token.parts == 2"/>
  <!-- The type lets nothing move until there is a bicycle and the van is back. Then all the store goes at once. -->
  <transition id="ship" type="and(store, road)" moves="all"><matrix>
          | delivered | road
    store | true      | false
    road  | false     | true
  </matrix></transition>

  <generator id="order" host="desk" interval="exponential(1)" count="orders"><char name="parts">1</char></generator>
  <token id="van" host="road"/>

  <functions><![CDATA[
    var taken = 0, built = 0, hours = 0;

    function takeOrder(token) {
      token.order = ++taken;
      token.ordered = gn.time;
    }

    function fit(first, second) {
      first.parts += second.parts;
    }

    function book(token) {
      hours += gn.time - token.ordered;
      token.mean_lead_time = hours / ++built;
    }
  ]]></functions>
</gn>
