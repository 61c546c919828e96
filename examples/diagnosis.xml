<!-- A diagnosis with intuitionistic fuzzy predicates: a net of the first and third types.

     A sign speaks for a disease to a degree mu and against it to a degree nu; what is left over is doubt. Each
     predicate gives such a pair, and the transition's rule of passage says which pairs are good enough. A patient goes
     to every ward that passes, and keeps the degrees that sent them there. One whom no ward takes is referred. -->
<gn name="diagnosis">
  <param name="sure" value="0.6"/>

  <place id="waiting"/>
  <place ids="flu allergy" keep="true"/>
  <place id="referred" keep="true" priority="-1"/>

  <transition id="examine" passage="mu >= {sure} and nu &lt;= 0.25" degrees="verdict" split="true"><matrix>
            | flu    | allergy    | referred
    waiting | hasFlu | hasAllergy | isUnclear
  </matrix></transition>

  <!-- Each sign is [mu nu]. -->
  <token id="feverish" host="waiting">
    <char name="fever" type="vector">[0.9 0.1]</char>
    <char name="cough" type="vector">[0.7 0.2]</char>
    <char name="rash" type="vector">[0.1 0.8]</char>
  </token>
  <token id="both" host="waiting">
    <char name="fever" type="vector">[0.6 0.2]</char>
    <char name="cough" type="vector">[0.8 0.1]</char>
    <char name="rash" type="vector">[0.9 0]</char>
  </token>
  <token id="vague" host="waiting">
    <char name="fever" type="vector">[0.4 0.2]</char>
    <char name="cough" type="vector">[0.5 0.3]</char>
    <char name="rash" type="vector">[0.3 0.3]</char>
  </token>

  <functions><![CDATA[
    function hasFlu(patient) {
      return ifs.intersection(patient.fever, patient.cough);
    }

    function hasAllergy(patient) {
      return ifs.weightedMean([patient.rash, patient.cough], [3, 1]);
    }

    function isUnclear(patient) {
      return [hasFlu(patient), hasAllergy(patient)].every(pair => pair.mu < sure || pair.nu > 0.25);
    }
  ]]></functions>
</gn>
