<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.graft</groupId>
    <artifactId>graft-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>graft-core</artifactId>

  <dependencies>
    <!-- Only calibration uses it, and that runs inside Spark, which has it. -->
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-math3</artifactId>
      <version>3.6.1</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
