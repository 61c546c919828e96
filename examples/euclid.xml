<!-- Euclid's algorithm as a net: the sub-net of fractions.xml, which gives it its tokens.

     A token circles, taking the smaller of `a` and `b` from the larger, until both are their greatest common divisor. -->
<gn name="euclid" language="GNTCFL">
  <place id="pair"/>
  <place id="smaller" char="subtract"/>
  <place id="found"/>

  <transition id="compare"><matrix>
            | found      | smaller
    pair    | both-equal | true
    smaller | both-equal | true
  </matrix></transition>

  <functions><![CDATA[
    (defun both-equal "" () ()
      (= (get-named tokenobj "a") (get-named tokenobj "b")))

    (defun subtract "" () (a b)
      (let a (get-named tokenobj "a"))
      (let b (get-named tokenobj "b"))
      (if (> a b)
          (set-named tokenobj "a" (- a b))
          (set-named tokenobj "b" (- b a))))
  ]]></functions>
</gn>
