<!-- A refinery's heavy oil, after Stratiev, Dimitriev, Stratiev and Atanassov, Mathematics 2023, 11, 4753. The
     quantities are made up. Mass is conserved: the tanks and the products end with 10 * 442.81 between them. -->
<gn name="heavy oil" time="40">
  <predicate id="W" description="the tank holds enough for the orders">requested</predicate>
  <transition id="VDU" split="true"><matrix>
        | l_2..l_4 | l_5
    l_1 | false    | true
    l_5 | W        | true
  </matrix></transition>
  <transition id="FCCPT" split="true"><matrix>
        | l_6..l_8 | l_9
    l_4 | false    | true
    l_9 | W        | true
  </matrix></transition>
  <transition id="HOil" name="H-Oil" split="true"><matrix>
                    | l_10..l_16 | l_17
    l_3, l_18, l_19 | false      | true
    l_17            | W          | true
  </matrix></transition>
  <transition id="FCCU" split="true"><matrix>
              | l_18..l_25 | l_26
    l_7, l_16 | false      | true
    l_26      | W          | true
  </matrix></transition>
  <transition id="BU" split="true"><matrix>
              | l_27, l_28 | l_29
    l_2, l_10 | false      | true
    l_29      | W          | true
  </matrix></transition>
  <transition id="S05" name="0.5% S" split="true"><matrix>
              | l_30  | l_31
    l_6, l_11 | false | true
    l_31      | W     | true
  </matrix></transition>
  <transition id="S10" name="1.0% S" split="true"><matrix>
                                | l_32  | l_33
    l_8, l_12, l_13, l_20..l_22 | false | true
    l_33                        | W     | true
  </matrix></transition>
  <transition id="S25" name="2.5% S" split="true"><matrix>
                           | l_34  | l_35
    l_14, l_15, l_23..l_25 | false | true
    l_35                   | W     | true
  </matrix></transition>
  <place id="l_1" description="atmospheric residue"/>
  <place ids="l_2..l_4 l_6..l_8 l_10..l_16 l_18..l_25" char="order" description="a stream between units"/>
  <place ids="l_27 l_28 l_30 l_32 l_34" char="order" keep="true" description="a product"/>
  <place ids="l_5 l_9 l_17 l_26 l_29 l_31 l_33 l_35" char="drawOff" priority="1" description="a unit's tank"
         merge="true" mergeRule="absorber.q += newcomer.q"/>
  <token id="α_0" host="l_5"><char name="q">0</char></token>
  <token id="β_0" host="l_9"><char name="q">0</char></token>
  <token id="γ_0" host="l_17"><char name="q">0</char></token>
  <token id="δ_0" host="l_26"><char name="q">0</char></token>
  <token id="ε_0" host="l_29"><char name="q">0</char></token>
  <token id="ζ_0" host="l_31"><char name="q">0</char></token>
  <token id="η_0" host="l_33"><char name="q">0</char></token>
  <token id="θ_0" host="l_35"><char name="q">0</char></token>
  <generator id="AR" host="l_1" period="1" count="10"><char name="q">442.81</char></generator>
  <functions>
    const orders = {l_5: 3, l_9: 3, l_17: 7, l_26: 8, l_29: 2, l_31: 1, l_33: 1, l_35: 1}, asked = {};
    function requested(tank) { asked[tank.host.id] = tank.q >= 100; return tank.q >= 100; }
    function order(token) { token.q = 10; token.order = true; }
    function drawOff(tank) {
      if (asked[tank.host.id]) tank.q -= 10 * orders[tank.host.id];
      asked[tank.host.id] = false;
    }
  </functions>
</gn>
