<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>jrun</groupId>
    <artifactId>jrun-parent</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>jrun-oob-tcp</artifactId>
  <description>Authenticated links between named peers.</description>

  <dependencies>
    <dependency>
      <groupId>jrun</groupId>
      <artifactId>jrun-net</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-handler</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <junit.jupiter.execution.parallel.enabled>true</junit.jupiter.execution.parallel.enabled>
            <junit.jupiter.execution.parallel.config.dynamic.factor>4</junit.jupiter.execution.parallel.config.dynamic.factor>
            <io.netty.leakDetection.level>paranoid</io.netty.leakDetection.level>
            <slf4j.provider>org.slf4j.helpers.NOP_FallbackServiceProvider</slf4j.provider>
            <slf4j.internal.verbosity>WARN</slf4j.internal.verbosity>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
