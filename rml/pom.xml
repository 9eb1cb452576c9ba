<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>jrun</groupId>
    <artifactId>jrun-parent</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>jrun-rml</artifactId>
  <description>Routed messaging over a tree of links.</description>

  <properties>
    <test.jitLevel>4</test.jitLevel>
  </properties>

  <dependencies>
    <dependency>
      <groupId>jrun</groupId>
      <artifactId>jrun-oob-tcp</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
