<!-- A queue with random arrivals and random service times (M/M/c).

     Theory gives one server a mean time in the net of 1 / (service - arrivals), which is 5 here. With two it is 1.19. -->
<gn name="queue" clock="event">
  <param name="arrivals" value="0.8"/>  <!-- customers in a unit of time -->
  <param name="service" value="1"/>     <!-- the same, for one busy server -->
  <param name="servers" value="1"/>
  <param name="customers" value="200000"/>

  <place id="line"/>
  <!-- A full place keeps tokens out, and a delay keeps them in. That is all a server is. -->
  <place id="server" capacity="servers" delay="exponential(service)"/>
  <!-- No transition takes from this place, so its tokens leave the net. -->
  <place id="done"/>

  <transition id="start" from="line" to="server"/>
  <transition id="finish" from="server" to="done"/>

  <generator id="customer" host="line" interval="exponential(arrivals)" count="customers"/>
</gn>
