<!-- In:   line, where tokens wait for a free server, by priority and then in order of arrival.
     Out:  done.

     `service` is how long one takes, as an expression such as exponential(2) or 3 * token.size. -->
<gn name="station" description="A queue in front of one or more equal servers">
  <param name="servers" value="1"/>
  <param name="service" type="string" value="1"/>

  <place id="line"/>
  <place id="server" capacity="servers" delay="{service}"/>
  <place id="done"/>

  <transition id="start" from="line" to="server" moves="all"/>
  <transition id="finish" from="server" to="done" moves="all"/>
</gn>
