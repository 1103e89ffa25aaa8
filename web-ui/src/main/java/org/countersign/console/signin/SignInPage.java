package org.countersign.console.signin;

import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** The pages for those who are not signed in. They hold fixed text only. */
enum SignInPage {
  NEEDED(
      "Sign in to Countersign",
      "You sign in with a link that works once. To get one, run this on the server's machine:",
      ""),
  SPENT(
      "This link no longer works",
      "A sign-in link works once, and only for an hour. To get a new one, run this on the server's"
          + " machine:",
      "<p>Already signed in with this browser? <a href=\"/\">Open the board</a>.</p>");

  private final String html;

  SignInPage(String title, String explanation, String footer) {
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
        <p>%2$s</p>
        <pre>countersign console</pre>
        %3$s
        </main>
        </body>
        </html>
        """
            .formatted(title, explanation, footer);
  }

  void send(HttpServletResponse response, int status) throws IOException {
    response.setStatus(status);
    response.setContentType("text/html;charset=UTF-8");
    response.setHeader("Cache-Control", "no-store");
    response.getWriter().write(html);
  }
}
