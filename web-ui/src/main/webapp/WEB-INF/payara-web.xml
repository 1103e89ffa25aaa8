<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE payara-web-app PUBLIC "-//Payara.fish//DTD Payara Server 7 Servlet 6.1//EN" "payara-web-app_6_1-0.dtd">
<payara-web-app>
  <!-- Payara goes through every class once for each library in which it looks for beans. -->
  <scanning-exclude>*</scanning-exclude>
  <scanning-include>countersign-*</scanning-include>
  <scanning-include>vaadin-cdi-*</scanning-include>
  <scanning-include>flow-server-*</scanning-include>
</payara-web-app>
