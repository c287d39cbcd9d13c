<?xml version="1.0"?>
<plans region="north">
  <plan id="a"><name>Starter</name><price>12</price><seats>3</seats></plan>
  <plan id="b"><name>Team</name><price>40</price><seats>12</seats></plan>
</plans>
