<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>jrun</groupId>
    <artifactId>jrun-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>jrun-start</artifactId>
  <description>Starting a daemon on a host.</description>

  <dependencies>
    <dependency>
      <groupId>jrun</groupId>
      <artifactId>jrun-protocol</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
