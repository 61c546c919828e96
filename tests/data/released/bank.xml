<?xml version="1.0" encoding="UTF-8"?>
<gn name="bank" time="480" charOnEntry="true">
  <params>
    <param name="tellers" value="1" fixed="true"/>
    <param name="minutes" value="5"/>
  </params>
  <transitions>
    <transition id="wait" moves="all">
      <inputs>
        <input ref="line"/>
      </inputs>
      <outputs>
        <output ref="teller"/>
        <output ref="gave_up"/>
      </outputs>
      <predicates>
        <predicate input="line" output="teller">true</predicate>
        <predicate input="line" output="gave_up">time - token.arrived &gt;= token.patience</predicate>
      </predicates>
    </transition>
    <transition id="finish" moves="all">
      <inputs>
        <input ref="teller"/>
      </inputs>
      <outputs>
        <output ref="served_business"/>
        <output ref="served_private"/>
      </outputs>
      <predicates>
        <predicate input="teller" output="served_business">token.priority &gt; 0</predicate>
        <predicate input="teller" output="served_private">true</predicate>
      </predicates>
    </transition>
  </transitions>
  <places>
    <place id="line" char="token.arrived = time"/>
    <place id="teller" priority="1" capacity="1" char="token.waited = time - token.arrived" delay="minutes"/>
    <place id="gave_up"/>
    <place id="served_business"/>
    <place id="served_private"/>
  </places>
  <tokens>
    <generator id="business" host="line" priority="1" type="periodic" period="12">
      <char name="patience" type="double">10</char>
    </generator>
    <generator id="private" host="line" type="periodic" period="4">
      <char name="patience" type="double">15</char>
    </generator>
  </tokens>
</gn>
