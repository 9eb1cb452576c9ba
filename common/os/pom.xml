<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>jrun</groupId>
    <artifactId>jrun-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>jrun-os</artifactId>
  <description>Linux as a launcher needs it: bytes, signals, programs and hardware.</description>

  <dependencies>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <!-- Together these silence the warning about sun.misc.Signal, which no annotation can. -->
          <forceLegacyJavacApi>true</forceLegacyJavacApi>
          <compilerArgs combine.children="append">
            <arg>-XDignore.symbol.file</arg>
          </compilerArgs>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Later compilers give that warning whatever they are told. -->
    <profile>
      <id>later-jdk</id>
      <activation>
        <jdk>[18,)</jdk>
      </activation>
      <properties>
        <maven.compiler.failOnWarning>false</maven.compiler.failOnWarning>
      </properties>
    </profile>
  </profiles>
</project>
