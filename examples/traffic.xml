<!-- A traffic light. Times are seconds.

     One token is the light. It acts on the others: a car that meets red is held without end, and green releases all
     that wait. A car meets red 40 times in 60, and then waits 20 seconds on average, so the mean stay at the stop line
     is 13.3. -->
<gn name="traffic" clock="event" charOnEntry="true" stop="greens == cycles">
  <param name="red_time" value="40"/>
  <param name="green_time" value="20"/>
  <param name="cycles" value="2000"/>

  <place id="red" delay="red_time"/>
  <place id="green" delay="green_time" char="letCarsGo"/>
  <place id="stop_line" char="stopAtRed"/>
  <place id="across"/>

  <transition id="switch"><matrix>
          | red   | green
    red   | false | true
    green | true  | false
  </matrix></transition>
  <transition id="cross" from="stop_line" to="across" moves="all"/>

  <token id="light" host="red"><char name="longest_line">0</char></token>
  <generator id="car" host="stop_line" interval="exponential(0.25)"/>

  <functions><![CDATA[
    var greens = 0;

    function stopAtRed(car) {
      if (gn.places.red.tokens.length > 0)
        car.hold(Infinity);
    }

    function letCarsGo(light) {
      var cars = gn.places.stop_line.tokens;
      for (var i = 0; i < cars.length; i++)
        cars[i].release();
      light.longest_line = Math.max(light.longest_line, cars.length);
      greens++;
    }
  ]]></functions>
</gn>
