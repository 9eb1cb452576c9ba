<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>jrun</groupId>
    <artifactId>jrun-parent</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>jrun-daemon</artifactId>
  <description>One per node: starts, watches and ends ranks.</description>

  <dependencies>
    <dependency>
      <groupId>jrun</groupId>
      <artifactId>jrun-start</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>jrun</groupId>
      <artifactId>jrun-api</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>net.java.dev.jna</groupId>
      <artifactId>jna</artifactId>
    </dependency>
  </dependencies>
</project>
