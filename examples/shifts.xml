<!-- A production line with shifts. Times are in hours.

     The press works one shift a day: theta2 is the length of an active period, and theta1, taken as one ends, is the
     start of the next, which after Friday is on Monday. Its arc has a capacity for each period: the day's steel.
     A lorry leaves when there is a full load, which is its transition's type. The yard counts what has passed through
     it in a characteristic of its own. -->
<gn name="shifts" clock="event">
  <param name="orders" value="120"/>
  <param name="steel" value="12"/>
  <param name="load" value="20"/>

  <place id="backlog"/>
  <place id="pressing" capacity="1" delay="0.5"/>
  <place id="yard" char="token.host.pressed += 1"><char name="pressed">0</char></place>
  <place id="shipped"/>

  <transition id="press" from="backlog" to="pressing" startTime="6" theta2="8" theta1="nextShift">
    <capacities per="period">steel</capacities>
  </transition>
  <transition id="stack" from="pressing" to="yard"/>
  <transition id="lorry" from="yard" to="shipped" type="hasFullLoad" moves="all"/>

  <generator id="order" host="backlog" interval="0" count="orders"/>

  <functions><![CDATA[
    const FRIDAY = 4;

    function nextShift() {
      const day = Math.floor(time / 24);
      return 24 * (day + (day % 7 == FRIDAY ? 3 : 1)) + 6;
    }

    function hasFullLoad() {
      return gn.places.yard.tokens.length >= load;
    }
  ]]></functions>
</gn>
