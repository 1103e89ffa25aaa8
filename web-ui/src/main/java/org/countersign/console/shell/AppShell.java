package org.countersign.console.shell;

import com.vaadin.flow.component.dependency.StyleSheet;
import com.vaadin.flow.component.page.AppShellConfigurator;
import com.vaadin.flow.component.page.ColorScheme;
import com.vaadin.flow.server.AppShellSettings;
import com.vaadin.flow.theme.lumo.Lumo;

/** The document that every page is drawn into. */
@ColorScheme(ColorScheme.Value.LIGHT_DARK)
@StyleSheet(Lumo.STYLESHEET)
@StyleSheet("styles/theme.css")
@StyleSheet("styles/frame.css")
@StyleSheet("styles/page.css")
@StyleSheet("styles/board.css")
@StyleSheet("styles/chat.css")
@StyleSheet("styles/task.css")
@StyleSheet("styles/flow.css")
@StyleSheet("styles/code.css")
@StyleSheet("styles/files.css")
@StyleSheet("styles/ledger.css")
@StyleSheet("styles/spend.css")
@StyleSheet("styles/authority.css")
@StyleSheet("styles/setup.css")
public final class AppShell implements AppShellConfigurator {
  private static final long serialVersionUID = 1L;

  @Override
  public void configurePage(AppShellSettings settings) {
    settings.setPageTitle("Countersign");
    settings.addFavIcon("icon", "styles/mark.svg", "any");
  }
}
