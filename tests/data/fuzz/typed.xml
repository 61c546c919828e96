<?xml version='1.0'?>
<!DOCTYPE gn [
	<!-- It's <not> a tag. -->
	<!ENTITY two "1 +
1">
	<!ENTITY spare "<place id='spare' name='>'/>">
]>
<?editor zoom="2"?>
<gn name = 'a &amp; b' xmlns:e="urn:editor" clock="event" >
	<params><param name="n" value="&two;"/> <param name='m' value='n&#32;* 2'/></params>

	<places> <!-- in order -->
		&spare;
		<e:note e:by="me">any <b>thing</b> at all</e:note>
		<!-- <place id="old"/> -->
		<repeat var="i" from="1" to="n"><place id="l{i}" /></repeat> <!-- café -->
		<place
			id="end"
			char="token.x = 1 // one
			      token.y = 1 &lt; &two;"></place >
	</places>
	<transitions>
		<transition id="Z"><inputs>l1<input ref="l2"/>spare</inputs><outputs>end</outputs>
			<predicates default="true"><predicate input="l1" output="end"><![CDATA[n > 1 && m < 9]]></predicate></predicates>
		</transition>
	</transitions>
	<tokens><token id="t" host="l1"><char name="s" type="string"> a]]&gt; </char></token></tokens>
	<functions>
		<![CDATA[ function f() { return "<a>"; } ]]> <!-- why -->
	</functions>
</gn>
<!-- the end -->
