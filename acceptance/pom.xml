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
  <artifactId>countersign-acceptance</artifactId>
  <description>Tests and benchmarks of the whole product, through its command line and a browser.</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.jboss.arquillian</groupId>
        <artifactId>arquillian-bom</artifactId>
        <version>1.10.2.Final</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.countersign</groupId>
      <artifactId>countersign-cli</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.countersign</groupId>
      <artifactId>countersign-app</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.countersign</groupId>
      <artifactId>countersign-web-ui</artifactId>
      <version>${project.version}</version>
      <type>war</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.microsoft.playwright</groupId>
      <artifactId>playwright</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>jakarta.platform</groupId>
      <artifactId>jakarta.jakartaee-web-api</artifactId>
    </dependency>
    <dependency>
      <!-- For Hibernate outside Payara, which otherwise provides it. -->
      <groupId>jakarta.xml.bind</groupId>
      <artifactId>jakarta.xml.bind-api</artifactId>
      <version>4.0.2</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.jboss.arquillian.junit5</groupId>
      <artifactId>arquillian-junit5-container</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>fish.payara.arquillian</groupId>
      <artifactId>arquillian-payara-micro-managed</artifactId>
      <version>3.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <maven.repository>${settings.localRepository}</maven.repository>
            <maven.folder>${maven.home}</maven.folder>
            <arquillian.home>${project.build.directory}/arquillian-home</arquillian.home>
            <!-- The adapter splits its options at spaces, so their paths are relative to this module. -->
            <payara.microJar>${project.basedir}/../web-ui/target/payara-micro.jar</payara.microJar>
            <payara.cmdOptions>-Xmx512m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Dcountersign.home=target/arquillian-home</payara.cmdOptions>
            <payara.extraMicroOptions>--nohazelcast --disablephonehome --prebootcommandfile ../server/cli/src/main/resources/org/countersign/cli/embedded/preboot.txt</payara.extraMicroOptions>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
