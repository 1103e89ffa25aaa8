package org.countersign.console.signin;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.countersign.app.language.Languages;
import org.countersign.console.page.LanguageMenu;
import org.countersign.console.page.Texts;
import org.countersign.core.Refusal;
import org.jsoup.nodes.Entities;
import org.jspecify.annotations.Nullable;

/** The pages for those who are not signed in, in the language of one request. */
final class SignInPages {
  /** Keeps the place of an element while its sentence is translated and escaped. */
  private static final String GAP = "[[gap]]";

  /** A whole document. */
  record Html(String text) {
    void send(HttpServletResponse response, int status) throws IOException {
      response.setStatus(status);
      response.setContentType("text/html;charset=UTF-8");
      response.setHeader("Cache-Control", "no-store");
      response.getWriter().write(text);
    }
  }

  private final Locale locale;
  private final String subPath;

  SignInPages(HttpServletRequest request) {
    locale = LanguageMenu.localeOf(request.getCookies(), request.getHeader("Accept-Language"));
    subPath = request.getServletContext().getContextPath();
  }

  Html needed() {
    return page(
        t("Sign in to Countersign"),
        OidcServlet.isOn()
            ? paragraph(t("You sign in with the account that your organisation gave you."))
                + button(t("Sign in"), "/", null)
            : paragraph(t("You sign in with a link that works once. This command prints one:"))
                + command());
  }

  Html spent() {
    return page(
        t("This link no longer works"),
        paragraph(
            t("It was used, or has expired or been withdrawn. This command prints a new one:")),
        command(),
        "<p><a href=\".\">%s</a></p>"
            .formatted(escape(t("Open the console, if this browser is already signed in."))));
  }

  Html unavailable() {
    return page(
        t("The server cannot answer"),
        paragraph(
            t("It could not check your sign-in. Try again in a moment; its log names the cause.")));
  }

  /** Its form posts to the link itself. */
  Html invitation(String name) {
    return page(
        t("Welcome to Countersign"),
        paragraph(
                t(
                    "This link signs you in as %s. It works once, so use it in the browser that you want to work in.",
                    GAP))
            .replace(GAP, "<strong>" + escape(name) + "</strong>"),
        "<form method=\"post\"><button autofocus>%s</button></form>"
            .formatted(escape(t("Sign in"))));
  }

  Html choice(List<String> organisations, String to) {
    return page(
        t("Choose an organisation"),
        paragraph(t("You are in several. To change later, sign out and in again.")),
        organisations.stream().map(name -> button(name, to, name)).collect(Collectors.joining()));
  }

  Html notBegunHere() {
    return page(
        t("This sign-in has expired"),
        paragraph(t("It took too long, was already used, or began in another browser.")),
        button(t("Sign in again"), "/", null));
  }

  Html declined(String to) {
    return page(
        t("You were not signed in"),
        paragraph(t("The sign-in was cancelled, or the identity provider refused it.")),
        button(t("Try again"), to, null));
  }

  /** After an attempt at the identity provider. */
  Html refused(Refusal refusal, @Nullable String to) {
    return page(
        refusal.kind() == Refusal.Kind.UNAVAILABLE
            ? t("Sign-in is not available")
            : t("You were not signed in"),
        paragraph(told(refusal)),
        button(t("Try again"), LocalPath.orBoard(to), null));
  }

  Html turnedAway(Refusal refusal) {
    return page(t("The request was refused"), paragraph(told(refusal)));
  }

  private String command() {
    return "<pre>countersign console</pre>"
        + paragraph(
            t(
                "Away from the server's machine, add --server and use your API token. If you have none, ask an admin for a new link."));
  }

  private Html page(String title, String... html) {
    return new Html(
        """
        <!DOCTYPE html>
        <html lang="%4$s">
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
            .formatted(escape(title), String.join("\n", html), subPath, locale.getLanguage()));
  }

  private String t(String pattern, Object... values) {
    return Languages.of(locale).say(pattern, values);
  }

  private String told(Refusal refusal) {
    return Languages.of(locale).retell(refusal.getMessage());
  }

  private static String paragraph(String text) {
    return "<p>" + escape(text) + "</p>";
  }

  private static String button(String label, String to, @Nullable String organisation) {
    return "<a class=\"button\" href=\"%s\">%s</a>"
        .formatted(escape(OidcServlet.url(to, organisation)), escape(label));
  }

  private static String escape(String text) {
    return Entities.escape(Texts.line(text));
  }
}
