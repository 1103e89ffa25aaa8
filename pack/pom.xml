<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.countersign</groupId>
    <artifactId>countersign</artifactId>
    <version>0.1.0</version>
    <relativePath>../pom.xml</relativePath>
  </parent>
  <artifactId>countersign-pack</artifactId>
  <description>The rules, roles, skills and flows that bots are given, as plain text.</description>

  <build>
    <resources>
      <resource>
        <directory>${project.basedir}</directory>
        <targetPath>countersign/pack</targetPath>
        <includes>
          <include>**/*.md</include>
          <include>**/*.yaml</include>
        </includes>
        <excludes>
          <exclude>target/**</exclude>
        </excludes>
      </resource>
    </resources>
  </build>
</project>
