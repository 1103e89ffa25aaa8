package org.countersign.cli.authority;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.cli.invocation.ShellWord;
import org.countersign.core.authority.Request;
import org.countersign.core.danger.Danger;
import org.countersign.core.request.Deed;
import org.countersign.core.request.RequestList;
import org.countersign.core.request.RequestView;
import org.jspecify.annotations.Nullable;

/** Tells a request: what it asks for, what has come of it, and what to type next. */
record RequestReport(Invocation invocation, RequestView request) {
  static void print(Invocation invocation, RequestView request) {
    invocation.output().result(request, new RequestReport(invocation, request)::print);
  }

  static void print(Output output, RequestList list) {
    output.result(
        list,
        () ->
            output.table(
                List.of("ID", "TEAM", "STATE", "USES", "EXPIRES", "TERMS"),
                list.requests().stream()
                    .map(each ->
                        List.of(
                            each.id(),
                            each.team(),
                            each.state().word(),
                            uses(each),
                            minute(each.expiresAt()),
                            each.summary()))
                    .toList(),
                "There are none."));
  }

  static String who(Deed deed) {
    return "%s by %s".formatted(minute(deed.at()), deed.by());
  }

  static String minute(Instant time) {
    return time.truncatedTo(ChronoUnit.MINUTES).toString().replace(":00Z", "Z");
  }

  private static String uses(RequestView request) {
    return request.maxUses() == null ? "-" : request.uses().size() + " of " + request.maxUses();
  }

  private static String told(Deed deed) {
    return "%s, entry %d%s"
        .formatted(who(deed), deed.entry(), deed.text().isEmpty() ? "" : ": " + deed.text());
  }

  private void print() {
    Output output = invocation.output();
    output.line(request.id() + "  " + request.summary());
    output.table(facts());
    output.section("Differences (! widens)", request.details());
    output.section("Dangerous changes", request.dangers().stream().map(Danger::line).toList());
    output.section(
        "Conditions",
        request.conditions().stream()
            .map(each ->
                "%d. %s\n%s"
                    .formatted(
                        each.number(),
                        each.text(),
                        each.verified() == null
                            ? "Not verified."
                            : "Verified " + told(each.verified())))
            .toList());
    output.section("Uses", request.uses().stream().map(RequestReport::told).toList());
    output.section("Note", Stream.ofNullable(request.problem()).toList());
    if (!request.actions().isEmpty()) {
      output.commands(request.actions().stream().map(this::command).toList());
    }
  }

  private List<List<String>> facts() {
    Map<String, @Nullable Object> facts = new LinkedHashMap<>();
    facts.put("State", request.state().word());
    facts.put("Verdict", request.verdict());
    facts.put("Requested", told(request.requested()));
    facts.put("Ticket", request.ticket().isEmpty() ? null : request.ticket());
    facts.put("Approved", request.approved() == null ? null : told(request.approved()));
    facts.put("Four eyes", request.fourEyes() == null ? null : request.fourEyes().word());
    facts.put("Signed with", request.signedWith());
    facts.put("Closed", request.closed() == null ? null : told(request.closed()));
    facts.put("Uses", request.maxUses() == null ? null : uses(request));
    facts.put("Expires", request.state() == Request.State.APPLIED ? null : request.expiresAt());
    return facts.entrySet().stream()
        .filter(fact -> fact.getValue() != null)
        .map(fact -> List.of(fact.getKey(), String.valueOf(fact.getValue())))
        .toList();
  }

  private String command(RequestView.Action action) {
    String pattern =
        switch (action) {
          case APPROVE ->
              "request approve %s" + (request.signatureNeeded() ? " --sign-with KEY" : "");
          case DECLINE -> "request decline %s --reason TEXT";
          case WITHDRAW -> "request withdraw %s --reason TEXT";
          case VERIFY -> "clearance verify %s --condition N --evidence TEXT";
          case REVOKE -> "request revoke %s --reason TEXT";
        };
    return invocation.command(
        pattern.formatted(request.id()) + " --team " + ShellWord.quote(request.team()));
  }
}
