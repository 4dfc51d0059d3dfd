<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>org.nifienrich</groupId><artifactId>nifi-enrich</artifactId><version>0.2.0</version></parent>
  <artifactId>nifi-enrich-processors</artifactId>
  <description>The processors, the controller services and the engine.</description>

  <dependencyManagement>
    <dependencies>
      <dependency><groupId>com.fasterxml.jackson</groupId><artifactId>jackson-bom</artifactId><version>${jackson.version}</version><type>pom</type><scope>import</scope></dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <!-- On NiFi's class path or in the parent NAR -->
    <dependency><groupId>org.apache.nifi</groupId><artifactId>nifi-api</artifactId></dependency>
    <dependency><groupId>org.apache.nifi</groupId><artifactId>nifi-utils</artifactId><version>${nifi.version}</version><scope>provided</scope></dependency>
    <dependency><groupId>org.apache.nifi</groupId><artifactId>nifi-record</artifactId><version>${nifi.version}</version><scope>provided</scope></dependency>
    <dependency><groupId>org.apache.nifi</groupId><artifactId>nifi-record-serialization-service-api</artifactId><version>${nifi.version}</version><scope>provided</scope></dependency>
    <dependency><groupId>org.apache.nifi</groupId><artifactId>nifi-dbcp-service-api</artifactId><version>${nifi.version}</version><scope>provided</scope></dependency>
    <dependency><groupId>org.apache.nifi</groupId><artifactId>nifi-lookup-service-api</artifactId><version>${nifi.version}</version><scope>provided</scope></dependency>
    <dependency><groupId>org.apache.nifi</groupId><artifactId>nifi-oauth2-provider-api</artifactId><version>${nifi.version}</version><scope>provided</scope></dependency>
    <dependency><groupId>org.apache.nifi</groupId><artifactId>nifi-ssl-context-service-api</artifactId><version>${nifi.version}</version><scope>provided</scope></dependency>
    <dependency><groupId>org.apache.nifi</groupId><artifactId>nifi-proxy-configuration-api</artifactId><version>${nifi.version}</version><scope>provided</scope></dependency>
    <dependency><groupId>com.google.auto.service</groupId><artifactId>auto-service-annotations</artifactId><version>${auto-service.version}</version><scope>provided</scope></dependency>
    <!-- Bundled -->
    <dependency><groupId>org.apache.nifi</groupId><artifactId>nifi-file-resource-service-api</artifactId></dependency>
    <dependency><groupId>org.nifienrich</groupId><artifactId>nifi-enrich-services-api</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>org.jspecify</groupId><artifactId>jspecify</artifactId></dependency>
    <dependency><groupId>com.fasterxml.jackson.core</groupId><artifactId>jackson-databind</artifactId></dependency>
    <dependency><groupId>com.github.ben-manes.caffeine</groupId><artifactId>caffeine</artifactId></dependency>
    <dependency><groupId>dev.failsafe</groupId><artifactId>failsafe</artifactId><version>3.3.2</version></dependency>
    <dependency><groupId>com.github.jsqlparser</groupId><artifactId>jsqlparser</artifactId><version>5.4</version></dependency>
    <dependency><groupId>org.apache.commons</groupId><artifactId>commons-lang3</artifactId></dependency>
    <dependency><groupId>org.apache.commons</groupId><artifactId>commons-text</artifactId></dependency>
    <dependency><groupId>commons-io</groupId><artifactId>commons-io</artifactId></dependency>
    <dependency><groupId>com.google.guava</groupId><artifactId>guava</artifactId></dependency>
    <dependency><groupId>org.apache.httpcomponents.client5</groupId><artifactId>httpclient5</artifactId></dependency>
    <dependency><groupId>org.jsoup</groupId><artifactId>jsoup</artifactId></dependency>
    <dependency><groupId>com.jayway.jsonpath</groupId><artifactId>json-path</artifactId></dependency>
    <dependency>
      <!-- It only reads a tree into its model: nothing is resolved, converted or generated from annotations. -->
      <groupId>io.swagger.parser.v3</groupId><artifactId>swagger-parser-v3</artifactId><version>2.1.49</version>
      <exclusions>
        <exclusion><groupId>io.swagger.parser.v3</groupId><artifactId>swagger-parser-safe-url-resolver</artifactId></exclusion>
        <exclusion><groupId>io.swagger.core.v3</groupId><artifactId>swagger-annotations</artifactId></exclusion>
        <exclusion><groupId>jakarta.validation</groupId><artifactId>jakarta.validation-api</artifactId></exclusion>
        <exclusion><groupId>jakarta.xml.bind</groupId><artifactId>jakarta.xml.bind-api</artifactId></exclusion>
      </exclusions>
    </dependency>
    <dependency><groupId>org.yaml</groupId><artifactId>snakeyaml</artifactId><version>2.4</version></dependency>
    <dependency><groupId>de.siegmar</groupId><artifactId>fastcsv</artifactId><version>4.4.0</version></dependency>
    <dependency><groupId>org.apache.nifi</groupId><artifactId>nifi-record-path</artifactId><version>${nifi-bundled.version}</version></dependency>
    <dependency><groupId>org.apache.avro</groupId><artifactId>avro</artifactId></dependency>
    <dependency><groupId>org.apache.commons</groupId><artifactId>commons-compress</artifactId></dependency>
    <dependency><groupId>org.tukaani</groupId><artifactId>xz</artifactId><version>1.10</version></dependency>
    <dependency><groupId>org.xerial.snappy</groupId><artifactId>snappy-java</artifactId><version>1.1.10.7</version></dependency>
    <dependency><groupId>com.github.luben</groupId><artifactId>zstd-jni</artifactId><version>1.5.7-1</version></dependency>
    <dependency><groupId>com.github.seancfoley</groupId><artifactId>ipaddress</artifactId><version>5.6.2</version></dependency>
    <dependency><groupId>com.unboundid</groupId><artifactId>unboundid-ldapsdk</artifactId></dependency>
    <dependency><groupId>org.apache.kafka</groupId><artifactId>kafka-clients</artifactId></dependency>
    <dependency><groupId>org.mongodb</groupId><artifactId>mongodb-driver-sync</artifactId></dependency>
    <dependency><groupId>com.google.apis</groupId><artifactId>google-api-services-bigquery</artifactId><version>v2-rev20261107-2.9.2</version></dependency>
    <dependency><groupId>com.google.auth</groupId><artifactId>google-auth-library-oauth2-http</artifactId><version>1.58.0</version></dependency>
    <!-- Tests -->
    <dependency><groupId>org.nifienrich</groupId><artifactId>nifi-enrich-test-support</artifactId><version>${project.version}</version><scope>test</scope></dependency>
    <dependency><groupId>net.jqwik</groupId><artifactId>jqwik</artifactId><version>1.9.3</version><scope>test</scope></dependency>
    <dependency><groupId>com.tngtech.archunit</groupId><artifactId>archunit</artifactId><version>1.5.1</version><scope>test</scope></dependency>
    <dependency><groupId>org.apache.derby</groupId><artifactId>derby</artifactId><version>10.16.1.1</version><scope>test</scope></dependency>
    <dependency><groupId>org.apache.derby</groupId><artifactId>derbytools</artifactId><version>10.16.1.1</version><scope>test</scope></dependency>
    <dependency><groupId>org.duckdb</groupId><artifactId>duckdb_jdbc</artifactId><version>${duckdb.version}</version><scope>test</scope></dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <!-- A component's page in the manual is also its help inside NiFi, which looks for it by class name. -->
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.1.0</version>
        <executions>
          <execution>
            <phase>process-resources</phase>
            <goals><goal>run</goal></goals>
            <configuration>
              <target>
                <copy todir="${project.build.outputDirectory}/docs">
                  <fileset dir="${project.basedir}/../docs/components"/>
                  <firstmatchmapper>
                    <regexpmapper from="^(Enrich.*|LookupEnrich)\.md$" to="org.nifienrich.processor.\1/additionalDetails.md"/>
                    <regexpmapper from="^(.*Credentials)\.md$" to="org.nifienrich.credentials.\1/additionalDetails.md"/>
                    <regexpmapper from="^(CsvLookupTable)\.md$" to="org.nifienrich.table.csv.\1/additionalDetails.md"/>
                    <regexpmapper from="^(RecordLookupTable)\.md$" to="org.nifienrich.table.records.\1/additionalDetails.md"/>
                    <regexpmapper from="^(DatabaseLookupTable)\.md$" to="org.nifienrich.table.jdbc.\1/additionalDetails.md"/>
                    <regexpmapper from="^(LdapLookupTable)\.md$" to="org.nifienrich.table.ldap.\1/additionalDetails.md"/>
                    <regexpmapper from="^(KafkaLookupTable)\.md$" to="org.nifienrich.table.kafka.\1/additionalDetails.md"/>
                    <regexpmapper from="^(MongoDBConnection)\.md$" to="org.nifienrich.mongo.\1/additionalDetails.md"/>
                    <regexpmapper from="^(BigQueryConnection)\.md$" to="org.nifienrich.bigquery.\1/additionalDetails.md"/>
                  </firstmatchmapper>
                </copy>
                <!-- Help cannot link to the manual, so each processor's ends with the rules that they share. -->
                <concat destfile="${project.build.outputDirectory}/docs/org.nifienrich.processor.EnrichFromDatabase/additionalDetails.md" encoding="UTF-8" outputencoding="UTF-8"><filelist dir="${project.basedir}/../docs" files="components/EnrichFromDatabase.md databases.md joining.md formats.md readers-and-writers.md running.md"/></concat>
                <concat destfile="${project.build.outputDirectory}/docs/org.nifienrich.processor.EnrichFromHTTP/additionalDetails.md" encoding="UTF-8" outputencoding="UTF-8"><filelist dir="${project.basedir}/../docs" files="components/EnrichFromHTTP.md joining.md formats.md readers-and-writers.md running.md"/></concat>
                <concat destfile="${project.build.outputDirectory}/docs/org.nifienrich.processor.EnrichFromOpenAPI/additionalDetails.md" encoding="UTF-8" outputencoding="UTF-8"><filelist dir="${project.basedir}/../docs" files="components/EnrichFromOpenAPI.md joining.md formats.md readers-and-writers.md running.md"/></concat>
                <concat destfile="${project.build.outputDirectory}/docs/org.nifienrich.processor.LookupEnrich/additionalDetails.md" encoding="UTF-8" outputencoding="UTF-8"><filelist dir="${project.basedir}/../docs" files="components/LookupEnrich.md joining.md formats.md readers-and-writers.md running.md"/></concat>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
