<?xml version="1.0" encoding="UTF-8"?>
<web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.1">
  <!-- Annotations cannot order filters, and a refusal needs the headers too. -->
  <filter>
    <filter-name>draining</filter-name>
    <filter-class>org.countersign.app.server.Draining</filter-class>
    <async-supported>true</async-supported>
  </filter>
  <filter>
    <filter-name>headers</filter-name>
    <filter-class>org.countersign.console.shell.SecurityHeaders</filter-class>
  </filter>
  <filter>
    <filter-name>admission</filter-name>
    <filter-class>org.countersign.console.signin.Screening</filter-class>
    <async-supported>true</async-supported>
  </filter>
  <filter>
    <filter-name>signed-in</filter-name>
    <filter-class>org.countersign.console.signin.SignInFilter</filter-class>
  </filter>
  <filter-mapping>
    <filter-name>headers</filter-name>
    <servlet-name>console</servlet-name>
    <servlet-name>sign-in</servlet-name>
    <servlet-name>oidc</servlet-name>
  </filter-mapping>
  <filter-mapping>
    <filter-name>draining</filter-name>
    <servlet-name>*</servlet-name>
  </filter-mapping>
  <filter-mapping>
    <filter-name>admission</filter-name>
    <servlet-name>*</servlet-name>
  </filter-mapping>
  <filter-mapping>
    <filter-name>signed-in</filter-name>
    <servlet-name>console</servlet-name>
  </filter-mapping>

  <session-config>
    <session-timeout>480</session-timeout>
    <tracking-mode>COOKIE</tracking-mode>
  </session-config>
</web-app>
