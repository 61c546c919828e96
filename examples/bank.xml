<!-- Eight hours in a bank with one teller, a minute a step.

     More customers come than the teller can serve. Business customers go to the front of the line, and anyone who has
     waited as long as their patience lasts goes home. The teller is never idle and so starts on 480 / 5 = 96
     customers: all 40 on business, but only 56 of the 120 others. -->
<gn name="bank" time="480" charOnEntry="true">
  <param name="tellers" value="1"/>
  <param name="minutes" value="5"/>  <!-- for one customer -->

  <place id="line" char="token.arrived = time"/>
  <!-- Its priority gives this place the first turn in a step, so the next customer steps up as the last one goes. -->
  <place id="teller" priority="1" capacity="tellers" delay="minutes" char="token.waited = time - token.arrived"/>
  <place ids="gave_up served_business served_private"/>

  <!-- A token takes the first output that has room and a true predicate. Every token in the line gets a turn. -->
  <transition id="wait" moves="all"><matrix>
         | teller | gave_up
    line | true   | time - token.arrived >= token.patience
  </matrix></transition>
  <transition id="finish" moves="all"><matrix>
           | served_business    | served_private
    teller | token.priority > 0 | true
  </matrix></transition>

  <generator id="business" host="line" period="12" priority="1"><char name="patience">10</char></generator>
  <generator id="private" host="line" period="4"><char name="patience">15</char></generator>
</gn>
