<gn name="composed" clock="event">
  <place id="arrivals"/>
  <place id="served" keep="true"><char name="total">0</char></place>
  <include component="station" prefix="a." with="servers=2" without="finish">
    <join place="line" to="arrivals"/>
    <join place="done" to="served"/>
  </include>
  <transition id="on" from="a.server" to="b.line"/>
  <include component="station" prefix="b."><join place="server" to="c.l_0" from="c.l_2"/></include>
  <include component="recv" prefix="c." with="n=0"/>
  <token id="job" host="arrivals"><char name="count">1</char><char name="data" type="vector">[1]</char></token>
</gn>
