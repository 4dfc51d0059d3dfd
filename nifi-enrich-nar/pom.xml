<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>org.nifienrich</groupId><artifactId>nifi-enrich</artifactId><version>0.2.0</version></parent>
  <artifactId>nifi-enrich-nar</artifactId>
  <packaging>nar</packaging>
  <description>The one file that users install.</description>

  <dependencyManagement>
    <dependencies>
      <dependency><groupId>com.fasterxml.jackson</groupId><artifactId>jackson-bom</artifactId><version>${jackson.version}</version><type>pom</type><scope>import</scope></dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency><groupId>org.apache.nifi</groupId><artifactId>nifi-standard-services-api-nar</artifactId><version>${nifi.version}</version><type>nar</type></dependency>
    <dependency><groupId>org.nifienrich</groupId><artifactId>nifi-enrich-processors</artifactId><version>${project.version}</version></dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin><groupId>org.apache.nifi</groupId><artifactId>nifi-nar-maven-plugin</artifactId></plugin>
    </plugins>
  </build>
</project>
