package org.countersign.console.shell;

import com.vaadin.cdi.CdiVaadinServlet;
import com.vaadin.flow.server.InitParameters;
import jakarta.servlet.annotation.WebInitParam;
import jakarta.servlet.annotation.WebServlet;
import org.countersign.console.signin.Screening;

/** Answers every address that no other servlet claims. The filters are bound to its name. */
@WebServlet(
    name = "console",
    urlPatterns = "/*",
    loadOnStartup = 1,
    initParams =
        @WebInitParam(
            name = InitParameters.SERVLET_PARAMETER_MAX_REQUEST_BODY_SIZE,
            value = "" + Screening.LARGEST_REQUEST))
public class ConsoleServlet extends CdiVaadinServlet {
  private static final long serialVersionUID = 1L;
}
