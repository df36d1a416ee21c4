<?xml version="1.0" encoding="UTF-8"?>
<!-- Or closing a file waits 400 ms whenever the data node is not the first to report. -->
<configuration>
  <property>
    <name>dfs.client.block.write.locateFollowingBlock.initial.delay.ms</name>
    <value>5</value>
  </property>
  <property>
    <name>dfs.client.block.write.locateFollowingBlock.retries</name>
    <value>12</value>
  </property>
</configuration>
