<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>jrun</groupId>
    <artifactId>jrun-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>jrun-protocol</artifactId>
  <description>What launcher and daemons say to each other: messages, specs and identities.</description>

  <dependencies>
    <dependency>
      <groupId>jrun</groupId>
      <artifactId>jrun-os</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>jrun</groupId>
      <artifactId>jrun-rml</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
    </dependency>
  </dependencies>
</project>
