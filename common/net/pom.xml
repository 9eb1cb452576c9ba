<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>jrun</groupId>
    <artifactId>jrun-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>jrun-net</artifactId>
  <description>Interface choice, contact URIs, and the address race and handshake as state machines.</description>
</project>
