package org.countersign.acceptance;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.countersign.cli.standin.Call;
import org.countersign.cli.standin.Reply;

/** A model's answers to Claude Code in each role, for one goal of two pages. */
final class TeamScript implements Function<Call, Reply> {
  static final String GOAL = "Write the handbook: one page on orders, and one on refunds.";
  static final String QUESTION = "How many orders does a page hold?";

  private static final String TOOL = "mcp__countersign__";
  private static final String TASK =
      """
      Task: %1$s
      Depends: none
      Paths: handbook/%1$s.md
      Objective: Write the page on %1$s.
      Acceptance criteria:
      - The page states the rule.
      Scope: One page.
      Out of scope: The code.
      Inputs: The README.
      Constraints: Plain words.
      Expected output: A Markdown file.

      """;

  /** Neither worker gets its first answer until both have asked, so they run side by side. */
  private final CountDownLatch workers = new CountDownLatch(2);

  @Override
  public Reply apply(Call call) {
    Matcher role = Pattern.compile("# Your role: (\\w+)").matcher(call.prompt());
    if (!role.find() || call.lastToolResult().startsWith("Structured output")) {
      return Reply.text("Done.");
    }
    return switch (role.group(1)) {
      case "lead" -> lead(call);
      case "planner" -> done(TASK.formatted("orders") + TASK.formatted("refunds"));
      case "decide" ->
          result(
              Map.of(
                  "status",
                  "done",
                  "summary",
                  "It is what customers expect.",
                  "choice",
                  1,
                  "risk",
                  "A few may return used goods.",
                  "reversible",
                  true));
      case "reviewer" -> review(call);
      default -> work(call);
    };
  }

  private static Reply lead(Call call) {
    boolean asksHowItStands = call.prompt().contains("How did it go?");
    if (call.toolResults() == 0) {
      return asksHowItStands
          ? Reply.tool(TOOL + "read_board", Map.of())
          : Reply.tool(TOOL + "propose_goal", Map.of("text", GOAL));
    }
    long merged = Pattern.compile("\"merged\"").matcher(call.lastToolResult()).results().count();
    return Reply.text(
        asksHowItStands
            ? "**%d pages** are merged.".formatted(merged)
            : "That is two pieces of work, so I propose it as **a goal**. "
                + Visitor.MARKUP
                + "\n\n- Say yes, and the planner drafts its tasks.\n- Nothing starts before you agree to the plan.");
  }

  private Reply work(Call call) {
    String brief = call.prompt().substring(call.prompt().indexOf("# The brief"));
    if (brief.contains("Check that the goal")) {
      return done("Both pages are there.");
    }
    boolean orders = brief.contains("Write the page on orders");
    Matcher answer = Pattern.compile(orders ? "\\d+ orders" : "Option \\d").matcher(brief);
    if (!answer.find()) {
      awaitTheOther();
      return result(
          orders
              ? Map.of("status", "question", "summary", QUESTION)
              : Map.of(
                  "status",
                  "question",
                  "summary",
                  "For how long can goods be returned?",
                  "options",
                  List.of("For 30 days", "For 14 days")));
    }
    return call.toolResults() > 0
        ? done("The page states the rule.")
        : Reply.tool(
            "Write",
            Map.of(
                "file_path",
                "/workspace/handbook/%s.md".formatted(orders ? "orders" : "refunds"),
                "content",
                answer.group() + "\n"));
  }

  private static Reply review(Call call) {
    if (call.toolResults() == 0) {
      return Reply.tool("Bash", Map.of("command", "git rev-parse HEAD; git diff base"));
    }
    Matcher head = Pattern.compile("[0-9a-f]{40}").matcher(call.lastToolResult());
    boolean good = head.find() && call.lastToolResult().contains("+++ b/handbook/");
    return result(
        Map.of("verdict", good ? "approve" : "changes", "commit", good ? head.group() : ""));
  }

  private void awaitTheOther() {
    workers.countDown();
    try {
      if (!workers.await(3, TimeUnit.MINUTES)) {
        throw new IllegalStateException("The workers do not run side by side.");
      }
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Reply done(String summary) {
    return result(Map.of("status", "done", "summary", summary));
  }

  private static Reply result(Map<String, ?> members) {
    return Reply.tool("StructuredOutput", members);
  }
}
