<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>org.nifienrich</groupId><artifactId>nifi-enrich</artifactId><version>0.3.0</version><relativePath>../../../pom.xml</relativePath></parent>
  <artifactId>nifi-enrich-jdbc-tests</artifactId>
  <description>Not shipped: the tests of nifi-enrich-jdbc.</description>

  <dependencies>
    <dependency><groupId>org.nifienrich</groupId><artifactId>nifi-enrich-test-support</artifactId><scope>test</scope></dependency>
    <dependency><groupId>org.apache.derby</groupId><artifactId>derby</artifactId><version>10.16.1.1</version><scope>test</scope></dependency>
    <dependency><groupId>org.apache.derby</groupId><artifactId>derbytools</artifactId><version>10.16.1.1</version><scope>test</scope></dependency>
    <dependency><groupId>org.duckdb</groupId><artifactId>duckdb_jdbc</artifactId><version>${duckdb.version}</version><scope>test</scope></dependency>
    <dependency><groupId>software.amazon.jdbc</groupId><artifactId>aws-advanced-jdbc-wrapper</artifactId><version>4.3.0</version><scope>test</scope></dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <!-- The classes run side by side in one JVM, so that they share each server. -->
        <configuration><forkCount>1</forkCount></configuration>
      </plugin>
    </plugins>
  </build>
</project>
