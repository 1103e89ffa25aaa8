package org.countersign.console.shell;

import com.vaadin.flow.component.UI;
import com.vaadin.flow.component.notification.Notification;
import com.vaadin.flow.component.notification.NotificationVariant;
import com.vaadin.flow.server.ErrorEvent;
import com.vaadin.flow.server.ServiceInitEvent;
import jakarta.enterprise.event.Observes;
import org.countersign.app.Service;
import org.countersign.console.page.Failures;

/** Gives Vaadin's own scripts the nonce, and tells the person of a failure that no page caught. */
@Service
class VaadinSetup {
  void configure(@Observes ServiceInitEvent event) {
    event.addIndexHtmlRequestListener(index -> {
      String nonce = (String) index.getVaadinRequest().getAttribute(SecurityHeaders.NONCE);
      index.getDocument().getElementsByTag("script").attr("nonce", nonce);
      index.getDocument().getElementsByTag("html").attr("lang", "en");
      index.getVaadinResponse().setHeader("Cache-Control", "no-store");
    });
    event
        .getSource()
        .addSessionInitListener(init -> init.getSession().setErrorHandler(VaadinSetup::report));
  }

  private static void report(ErrorEvent event) {
    String message = Failures.explain(event.getThrowable());
    if (UI.getCurrent() != null) {
      Notification.show(message, 10_000, Notification.Position.BOTTOM_CENTER)
          .addThemeVariants(NotificationVariant.LUMO_ERROR);
    }
  }
}
