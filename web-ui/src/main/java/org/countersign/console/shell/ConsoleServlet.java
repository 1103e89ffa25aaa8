package org.countersign.console.shell;

import com.vaadin.cdi.CdiVaadinServlet;
import jakarta.servlet.annotation.WebServlet;

/** Answers every address that no other servlet claims. The filters are bound to its name. */
@WebServlet(name = "console", urlPatterns = "/*", loadOnStartup = 1)
public class ConsoleServlet extends CdiVaadinServlet {
  private static final long serialVersionUID = 1L;
}
