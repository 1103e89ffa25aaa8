package org.countersign.console.shell;

import com.vaadin.flow.component.UI;
import com.vaadin.flow.component.notification.Notification;
import com.vaadin.flow.component.notification.NotificationVariant;
import com.vaadin.flow.component.page.ColorScheme;
import com.vaadin.flow.server.CustomizedSystemMessages;
import com.vaadin.flow.server.ErrorEvent;
import com.vaadin.flow.server.ServiceInitEvent;
import com.vaadin.flow.server.SystemMessages;
import com.vaadin.flow.server.VaadinRequest;
import jakarta.enterprise.event.Observes;
import java.util.Locale;
import org.countersign.app.Service;
import org.countersign.app.language.Languages;
import org.countersign.console.page.Appearance;
import org.countersign.console.page.Failures;
import org.countersign.console.page.LanguageMenu;
import org.countersign.core.language.Catalogue;
import org.countersign.core.language.Language;
import org.jspecify.annotations.Nullable;

/** Gives Vaadin's own scripts the nonce, and tells the person of a failure that no page caught. */
@Service
class VaadinSetup {
  void configure(@Observes ServiceInitEvent event) {
    event.addIndexHtmlRequestListener(index -> {
      String nonce = (String) index.getVaadinRequest().getAttribute(SecurityHeaders.NONCE);
      index.getDocument().getElementsByTag("script").attr("nonce", nonce);
      // In the document itself, so that a dark page is never light at first.
      ColorScheme.Value scheme =
          Appearance.chosenIn(index.getVaadinRequest().getCookies()).scheme();
      index
          .getDocument()
          .getElementsByTag("html")
          .attr("theme", scheme.getThemeValue())
          .attr("style", "color-scheme: " + scheme.getValue())
          .attr("lang", localeOf(index.getVaadinRequest()).toLanguageTag());
      index.getVaadinResponse().setHeader("Cache-Control", "no-store");
    });
    event
        .getSource()
        .addSessionInitListener(init -> init.getSession().setErrorHandler(VaadinSetup::report));
    event.getSource().addUIInitListener(init -> prepare(init.getUI()));
    event
        .getSource()
        .setSystemMessagesProvider(info -> messages(Languages.of(localeOf(info.getRequest()))));
  }

  private static void prepare(UI ui) {
    ui.setLocale(localeOf(VaadinRequest.getCurrent()));
    Catalogue words = Languages.of(ui.getLocale());
    ui.getReconnectDialogConfiguration()
        .setDialogText(words.say("The server does not answer. Trying again."));
    ui.getReconnectDialogConfiguration().setDialogTextGaveUp(words.say("The connection is lost."));
    ui.getPage()
        .executeJs(
            "const it = window.Vaadin.connectionIndicator; it.role = 'status'; it.onlineText = $0",
            words.say("Connected"));
  }

  private static Locale localeOf(@Nullable VaadinRequest request) {
    return request == null
        ? Language.EN.locale()
        : LanguageMenu.localeOf(request.getCookies(), request.getHeader("Accept-Language"));
  }

  private static SystemMessages messages(Catalogue words) {
    CustomizedSystemMessages messages = new CustomizedSystemMessages();
    messages.setInternalErrorCaption(words.say("The server failed."));
    messages.setInternalErrorMessage(words.say("Select this message to load the page again."));
    messages.setCookiesDisabledCaption(words.say("Cookies are turned off."));
    messages.setCookiesDisabledMessage(
        words.say("Allow them for this site, then select this message."));
    return messages;
  }

  private static void report(ErrorEvent event) {
    String message = Failures.explain(event.getThrowable());
    if (UI.getCurrent() != null) {
      Notification.show(message, 10_000, Notification.Position.BOTTOM_CENTER)
          .addThemeVariants(NotificationVariant.LUMO_ERROR);
    }
  }
}
