package org.countersign.console.signin;

import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.countersign.console.page.Texts;
import org.jsoup.nodes.Entities;

/** A page for those who are not signed in. */
final class SignInPage {
  private static final String HOW =
      """
      <pre>countersign console</pre>
      <p>Away from the server's machine, add <code>--server</code> and use your API token.
      If you have none, ask an admin for a new link.</p>
      """;

  static final SignInPage NEEDED =
      new SignInPage(
          "Sign in to Countersign",
          "<p>You sign in with a link that works once. This command prints one:</p>" + HOW);

  static final SignInPage SPENT =
      new SignInPage(
          "This link no longer works",
          "<p>It was used, or has expired or been withdrawn. This command prints a new one:</p>"
              + HOW
              + "<p>Already signed in with this browser? <a href=\"/\">Open the board</a>.</p>");

  static final SignInPage UNAVAILABLE =
      new SignInPage(
          "The server cannot answer",
          "<p>It could not check your sign-in. Try again in a moment; its log names the cause.</p>");

  private final String html;

  private SignInPage(String title, String body) {
    html =
        """
        <!DOCTYPE html>
        <html lang="en">
        <head>
        <meta charset="utf-8">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        <title>%1$s</title>
        <link rel="icon" href="/styles/mark.svg">
        <link rel="stylesheet" href="/styles/theme.css">
        </head>
        <body class="sign-in">
        <main>
        <img src="/styles/mark.svg" alt="" width="48" height="48">
        <h1>%1$s</h1>
        %2$s
        </main>
        </body>
        </html>
        """
            .formatted(title, body);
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
            .formatted(Entities.escape(Texts.line(name))));
  }

  void send(HttpServletResponse response, int status) throws IOException {
    response.setStatus(status);
    response.setContentType("text/html;charset=UTF-8");
    response.setHeader("Cache-Control", "no-store");
    response.getWriter().write(html);
  }
}
