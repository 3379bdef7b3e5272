<?xml version="1.0" encoding="UTF-8"?>
<System name="disks">
  <Parameters>
    <Parameter id="0" name="Size" type="0">
      <values><value>10</value><value>100</value><value>1000</value></values>
      <basechoices><basechoice>10</basechoice></basechoices>
      <invalidValues><invalidValue>-1</invalidValue></invalidValues>
    </Parameter>
    <Parameter id="1" name="Format" type="1">
      <values><value>quick</value><value>slow</value><value>Slow</value></values>
      <basechoices />
      <invalidValues />
    </Parameter>
    <Parameter id="2" name="Cache" type="2">
      <values><value>TRUE</value><value>FALSE</value></values>
    </Parameter>
    <Parameter id="3" name="Copies" type="3">
      <values><value>1</value><value>2</value></values>
    </Parameter>
  </Parameters>
  <OutputParameters />
  <Relations>
    <Relation Strength="3" Default="false">
      <Parameter name="Size" /><Parameter name="Format" /><Parameter name="Cache" />
    </Relation>
    <Relation Strength="2" Default="true" />
  </Relations>
  <Constraints>
    <Constraint text="Format = &quot;slow&quot; =&gt; Size * Copies &lt; 500" />
    <Constraint text='!Cache || (Copies > 1) = (Format != "quick")' />
  </Constraints>
  <Testset doi="2">
    <Testcase TCNo="0">
      <Value>1</Value><Value>1000</Value><Value>Slow</Value><Value>false</Value><Value>*</Value>
    </Testcase>
  </Testset>
  <Header><Value /><Value>Size</Value><Value>Format</Value><Value>Cache</Value><Value>Copies</Value></Header>
</System>
