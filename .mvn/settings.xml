<?xml version="1.0" encoding="UTF-8"?>
<!-- Global settings for this build; your own in ~/.m2 still apply. -->
<settings xmlns="http://maven.apache.org/SETTINGS/1.2.0">
  <mirrors>
    <mirror>
      <!-- The NAR plugin reads every library's POM, and would ask the snapshot repositories that JSqlParser's names. -->
      <id>blocked</id>
      <mirrorOf>central-snapshots,sonatype-nexus-snapshots,external:http:*</mirrorOf>
      <url>file:///dev/null</url>
      <blocked>true</blocked>
    </mirror>
  </mirrors>
</settings>
