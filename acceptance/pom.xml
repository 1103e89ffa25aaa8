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
      <artifactId>countersign-local-runner</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.countersign</groupId>
      <artifactId>countersign-app</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.countersign</groupId>
      <artifactId>countersign-app</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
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
      <!-- For the axe-core script in it. -->
      <groupId>com.deque.html.axe-core</groupId>
      <artifactId>playwright</artifactId>
      <version>4.11.1</version>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <!-- Only so that it is packaged first. The tests run it as a command. -->
      <groupId>org.countersign</groupId>
      <artifactId>countersign-images</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.testcontainers</groupId>
      <artifactId>testcontainers</artifactId>
      <version>2.0.5</version>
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
    <dependency>
      <groupId>org.eclipse.angus</groupId>
      <artifactId>angus-mail</artifactId>
    </dependency>
    <dependency>
      <groupId>com.github.davidmoten</groupId>
      <artifactId>subethasmtp</artifactId>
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
          <!-- A JVM stops its server, or its cluster, as it exits. -->
          <forkedProcessExitTimeoutInSeconds>180</forkedProcessExitTimeoutInSeconds>
          <environmentVariables>
            <!-- Otherwise Testcontainers pulls images of its own. -->
            <TESTCONTAINERS_CHECKS_DISABLE>true</TESTCONTAINERS_CHECKS_DISABLE>
            <TESTCONTAINERS_HOST_OVERRIDE>127.0.0.1</TESTCONTAINERS_HOST_OVERRIDE>
            <TESTCONTAINERS_RYUK_DISABLED>true</TESTCONTAINERS_RYUK_DISABLED>
          </environmentVariables>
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
            <configuration>
              <excludes>
                <exclude>**/*ClusterIT.java</exclude>
              </excludes>
              <forkCount>${forks}</forkCount>
              <!-- The longest tests are in the packages below, and so come first. -->
              <runOrder>reversealphabetical</runOrder>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>all</id>
      <activation>
        <property>
          <name>env.COUNTERSIGN_TEST_ALL</name>
          <value>1</value>
        </property>
      </activation>
      <properties>
        <cluster.test>*ClusterIT</cluster.test>
      </properties>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-failsafe-plugin</artifactId>
            <executions>
              <execution>
                <!-- It adds to the summary that the other execution verifies. -->
                <id>cluster</id>
                <goals>
                  <goal>integration-test</goal>
                </goals>
                <configuration>
                  <test>${cluster.test}</test>
                  <jvm>${project.basedir}/cluster/bin/java</jvm>
                  <environmentVariables>
                    <COUNTERSIGN_JDK>${java.home}</COUNTERSIGN_JDK>
                  </environmentVariables>
                  <forkedProcessTimeoutInSeconds>1500</forkedProcessTimeoutInSeconds>
                  <properties>
                    <!-- Only the classes that ask for it have their tests overlap. -->
                    <configurationParameters>
                      junit.jupiter.execution.parallel.enabled = true
                      junit.jupiter.execution.parallel.config.strategy = fixed
                      junit.jupiter.execution.parallel.config.fixed.parallelism = 4
                      junit.jupiter.execution.parallel.config.fixed.max-pool-size = 4
                    </configurationParameters>
                  </properties>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-dependency-plugin</artifactId>
            <executions>
              <execution>
                <id>keycloak</id>
                <phase>pre-integration-test</phase>
                <goals>
                  <goal>unpack</goal>
                </goals>
                <configuration>
                  <artifact>org.keycloak:keycloak-quarkus-dist:26.7.3:tar.gz</artifact>
                  <outputDirectory>${project.build.directory}/keycloak</outputDirectory>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
