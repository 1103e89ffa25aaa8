package org.countersign.core.scan;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What is true of one person's machine only. */
final class MachineData {
  private static final Pattern HOME =
      Pattern.compile(
          "(?:(?<![\\w.}~)-])(?:/home/|/Users/)|(?<=[A-Za-z]:|/mnt/[a-z]|:\\\\)[\\\\/](?i:users)[\\\\/]{1,2})"
              + "(?!(?i:user(?:name)?|name|me|you|your\\w{0,9}|foo|example|runner|node|ubuntu|vagrant|app|shared|public|default|linuxbrew)(?![\\w-]))[A-Za-z][\\w.-]{1,40}+");
  private static final Pattern TEMPORARY =
      Pattern.compile("/var/folders/\\w\\w/[\\w+-]{20,40}+|/run/user/\\d{3,10}+");
  private static final String PART = "\\.(?:25[0-5]|2[0-4]\\d|1?\\d?\\d)";
  private static final Pattern PRIVATE_ADDRESS =
      Pattern.compile(
          "(?<![\\w.-])(?:10"
              + PART
              + "|192\\.168|172\\.(?:1[6-9]|2\\d|3[01]))"
              + PART
              + PART
              + "(?!\\w|[./]\\d)");
  private static final Pattern HARDWARE_ADDRESS =
      Pattern.compile("(?i)(?<![\\w:])(?!00:00:|ff:ff:)[0-9a-f]{2}(?::[0-9a-f]{2}){5}(?![\\w:])");

  private MachineData() {}

  static List<Check> checks() {
    List<String> octets = new ArrayList<>();
    for (char high : "0abcdef".toCharArray()) {
      for (char low : "0abcdef".toCharArray()) {
        octets.add(":" + high + low + ":");
      }
    }
    return List.of(
        Check.anywhere("/home/|/users/|\\users\\", look(Rule.HOME_PATH, Severity.MEDIUM, HOME, 0)),
        Check.anywhere(
            "/var/folders/|/run/user/", look(Rule.MACHINE_DATA, Severity.LOW, TEMPORARY, 0)),
        Check.word(
            "00.0.|00.00.|00.000.|000.00.|000.000.",
            look(Rule.MACHINE_DATA, Severity.LOW, PRIVATE_ADDRESS, 0)),
        new Check(octets, false, look(Rule.MACHINE_DATA, Severity.LOW, HARDWARE_ADDRESS, 2)));
  }

  /** The pattern begins so many characters before its literal. */
  private static Check.Look look(Rule rule, Severity severity, Pattern pattern, int before) {
    return (window, start) -> {
      Matcher match = window.match(pattern, start - before);
      if (match != null) {
        window.report(rule, severity, match.start(), match.end());
      }
    };
  }
}
