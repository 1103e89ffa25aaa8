package org.countersign.console.signin;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import org.countersign.console.page.Texts;
import org.countersign.core.Refusal;
import org.jsoup.nodes.Entities;
import org.jspecify.annotations.Nullable;

/** A page for those who are not signed in. Its body is HTML. */
record SignInPage(String title, String body) {
  private static final String HOW =
      """
      <pre>countersign console</pre>
      <p>Away from the server's machine, add <code>--server</code> and use your API token.
      If you have none, ask an admin for a new link.</p>
      """;

  static final SignInPage SPENT =
      new SignInPage(
          "This link no longer works",
          "<p>It was used, or has expired or been withdrawn. This command prints a new one:</p>"
              + HOW
              + "<p><a href=\".\">Open the board, if this browser is already signed in.</a></p>");

  static final SignInPage UNAVAILABLE =
      new SignInPage(
          "The server cannot answer",
          "<p>It could not check your sign-in. Try again in a moment; its log names the cause.</p>");

  static SignInPage needed() {
    return new SignInPage(
        "Sign in to Countersign",
        OidcServlet.isOn()
            ? "<p>You sign in with the account that your organisation gave you.</p>"
                + button("Sign in", "/", null)
            : "<p>You sign in with a link that works once. This command prints one:</p>" + HOW);
  }

  /** Its form posts to the link itself. */
  static SignInPage invitation(String name) {
    return new SignInPage(
        "Welcome to Countersign",
        """
        <p>This link signs you in as <strong>%s</strong>. It works once, so use it in the browser
        that you want to work in.</p>
        <form method="post"><button autofocus>Sign in</button></form>
        """
            .formatted(escape(name)));
  }

  static SignInPage choice(List<String> organisations, String to) {
    return new SignInPage(
        "Choose an organisation",
        "<p>You are in several. To change later, sign out and in again.</p>"
            + organisations.stream()
                .map(name -> button(name, to, name))
                .collect(Collectors.joining()));
  }

  static SignInPage notBegunHere() {
    return new SignInPage(
        "This sign-in has expired",
        "<p>It took too long, was already used, or began in another browser.</p>"
            + button("Sign in again", "/", null));
  }

  static SignInPage declined() {
    return new SignInPage(
        "You were not signed in",
        "<p>The sign-in was cancelled, or the identity provider refused it.</p>"
            + button("Try again", "/", null));
  }

  /** After an attempt at the identity provider. */
  static SignInPage refused(Refusal refusal, @Nullable String to) {
    return new SignInPage(
        refusal.kind() == Refusal.Kind.UNAVAILABLE
            ? "Sign-in is not available"
            : "You were not signed in",
        "<p>%s</p>".formatted(escape(refusal.getMessage()))
            + button("Try again", LocalPath.orBoard(to), null));
  }

  static SignInPage turnedAway(Refusal refusal) {
    return new SignInPage(
        "The request was refused", "<p>%s</p>".formatted(escape(refusal.getMessage())));
  }

  void send(HttpServletRequest request, HttpServletResponse response, int status)
      throws IOException {
    response.setStatus(status);
    response.setContentType("text/html;charset=UTF-8");
    response.setHeader("Cache-Control", "no-store");
    response
        .getWriter()
        .write(
            """
            <!DOCTYPE html>
            <html lang="en">
            <head>
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <title>%1$s</title>
            <link rel="icon" href="%3$s/styles/mark.svg">
            <link rel="stylesheet" href="%3$s/styles/theme.css">
            </head>
            <body class="sign-in">
            <main>
            <img src="%3$s/styles/mark.svg" alt="" width="48" height="48">
            <h1>%1$s</h1>
            %2$s
            </main>
            </body>
            </html>
            """
                .formatted(title, body, request.getServletContext().getContextPath()));
  }

  private static String button(String label, String to, @Nullable String organisation) {
    return "<a class=\"button\" href=\"%s\">%s</a>"
        .formatted(escape(OidcServlet.url(to, organisation)), escape(label));
  }

  private static String escape(String text) {
    return Entities.escape(Texts.line(text));
  }
}
