<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <appender name="APP" class="ch.qos.logback.core.FileAppender">
    <file>${log.file}</file>
    <encoder><pattern>%date %level [%thread] %logger{40} %msg%n</pattern></encoder>
  </appender>
  <logger name="org.apache.nifi.web.server.RequestLog" level="WARN"/>
  <logger name="org.apache.nifi.web.security" level="WARN"/>
  <logger name="org.apache.zookeeper" level="WARN"/>
  <root level="INFO"><appender-ref ref="APP"/></root>
</configuration>
