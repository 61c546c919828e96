<!-- Reducing fractions, with functions in GNTCFL and a sub-net.

     Each token is a fraction. It is sent through euclid.xml, and comes back knowing the greatest common divisor of its
     two numbers: 462/1071 becomes 22/51. -->
<gn name="fractions" language="GNTCFL">
  <place id="given"/>
  <place id="measured" char="find-divisor"/>
  <place id="reduced" char="reduce" keep="true"/>
  <place id="irreducible" keep="true"/>

  <transition id="measure" from="given" to="measured"/>
  <transition id="sort"><matrix>
             | reduced     | irreducible
    measured | has-divisor | true
  </matrix></transition>

  <token id="first" host="given"><char name="top">462</char><char name="bottom">1071</char></token>
  <token id="second" host="given"><char name="top">35</char><char name="bottom">64</char></token>
  <token id="third" host="given"><char name="top">360</char><char name="bottom">84</char></token>

  <functions><![CDATA[
    ; A function has a name, references to parts of the net, parameters, local variables and a body.
    ; `tokenobj` is the token that is being tested or moved.

    (defun find-divisor "" () ()
      (set-named tokenobj "a" (get-named tokenobj "top"))
      (set-named tokenobj "b" (get-named tokenobj "bottom"))
      ; The sub-net has a clock of its own, so no time passes here.
      (gn-invoke "euclid.xml" tokenobj "pair"))

    (defun has-divisor "" () ()
      (> (get-named tokenobj "a") 1))

    (defun divide "" (name) ()
      (set-named tokenobj name (/ (get-named tokenobj name) (get-named tokenobj "a"))))

    (defun reduce "" () ()
      (divide "top")
      (divide "bottom"))
  ]]></functions>
</gn>
