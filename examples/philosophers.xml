<!-- The dining philosophers, for any n. Each takes the left fork, then the right one, eats, and puts both back.

     A footman lets at most n - 1 sit down, so all get their meals. Set footman=0, and each takes a left fork in the
     first step: the run ends in deadlock, and the summary says who is stuck and why. -->
<gn name="philosophers" time="inf">
  <param name="n" value="5"/>
  <param name="meals" value="10"/>
  <param name="footman" value="1"/>

  <!-- What is in a repeat is copied for each i, with the braces worked out. -->
  <repeat var="i" from="0" to="n - 1">
    <place id="think{i}" char="seated--; token.hold(uniform(0, 6))"/>
    <place id="one_fork{i}" char="seated++"/>
    <place id="eat{i}" char="token.eaten += 1" delay="3"/>
    <place id="home{i}"/>
    <transition id="philosopher{i}"><matrix>
                  | home{i}              | one_fork{i}                  | eat{i}             | think{i}
      think{i}    | token.eaten == meals | maySit() ∧ leftForkFree({i}) | false              | false
      one_fork{i} | false                | false                        | rightForkFree({i}) | false
      eat{i}      | false                | false                        | false              | true
    </matrix></transition>
    <token id="p{i}" host="think{i}"><char name="eaten">0</char></token>
  </repeat>

  <functions><![CDATA[
    var seated = 0;

    function maySit() {
      return seated < n - footman;
    }

    function isIn(place, seat) {
      return gn.places[place + (seat + n) % n].tokens.length > 0;
    }

    function leftForkFree(seat) {
      return !isIn("eat", seat - 1);
    }

    function rightForkFree(seat) {
      return !isIn("one_fork", seat + 1) && !isIn("eat", seat + 1);
    }
  ]]></functions>
</gn>
